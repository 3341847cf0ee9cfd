// What the server keeps failing on is set aside: it is still tried, but nothing waits behind it.

export const MOST_FAULTS = 5;

export const setAsideText = () =>
  gettext(
    "The server keeps failing on this. The PDA will try again, and sends the rest first. Tell a game master.",
  );
