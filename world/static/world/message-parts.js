// What a GM's message and the cease-fire share.

// A tap that was meant for what lay there before must not confirm anything unread.
const DEAF_MS = 700;

/** @type {WeakMap<HTMLElement, number>} */
const timers = new WeakMap();

/** @param {HTMLButtonElement} button */
export function deafen(button) {
  button.disabled = true;
  clearTimeout(timers.get(button));
  timers.set(
    button,
    window.setTimeout(() => (button.disabled = false), DEAF_MS),
  );
  return button;
}

/** With the day, unless it is today. @param {string} moment */
export function timeOf(moment) {
  const at = new Date(moment);
  const isToday = at.toDateString() === new Date().toDateString();
  return at.toLocaleString(document.documentElement.lang || undefined, {
    ...(!isToday && { day: "numeric", month: "short" }),
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
}
