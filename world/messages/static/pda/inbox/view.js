// A GM's message stays on the screen until the player has read it, and in the inbox after that.
import { waitsForAllClear } from "../../world/cease-fire.js";
import { closeDialog } from "../../world/dialog.js";
import { byId, h } from "../../world/dom.js";
import {
  coverWith,
  identityOf,
  messageCard,
  messageText,
  okButton,
  startCover,
} from "../../world/gm-messages.js";
import { confirmMessages, startMailbox } from "./messages.js";
import { state, watch } from "../state.js";
import { addTab } from "../screen/tabs.js";

const ENVELOPE = "M3 5h18v14H3zM3 6l9 7 9-7";

/** @type {Set<number | string>} */
const shown = new Set();

/** @param {import("../types").InboxMessage | undefined} message */
function showBanner(message) {
  byId("inbox").hidden = !message;
  if (!message) return byId("inbox").replaceChildren();
  // A dialog would cover it.
  if (!shown.has(identityOf(message))) closeDialog();
  for (const one of state.inbox) shown.add(identityOf(one));
  byId("inbox").replaceChildren(
    messageText(message),
    okButton(() => confirmMessages([message.id])),
  );
}

/** What asks for the player's attention now. */
export const pressingMessages = () =>
  state.inbox.filter((one) => !one.read && !one.early && !waitsForAllClear(one, state.game?.emergency));

export function startInbox() {
  const { tab, view } = addTab("inbox", gettext("Inbox"), ENVELOPE);
  const count = tab.appendChild(h("small", { id: "inbox-count" }));
  startCover();
  startMailbox();
  watch(["inbox", "game"], () => {
    const waiting = pressingMessages();
    coverWith(waiting, confirmMessages);
    showBanner(waiting.find((message) => !message.urgent));
  });
  watch(["inbox"], () => {
    tab.hidden = !state.inbox.length;
    count.textContent = String(state.inbox.filter((message) => !message.read).length || "");
    view.replaceChildren(
      h("h2", {}, gettext("Inbox")),
      ...state.inbox.map((one) => messageCard(one, one.read ? undefined : () => confirmMessages([one.id]))),
    );
  });
}
