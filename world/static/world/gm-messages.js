// How a GM's messages look, on a PDA and on an actor's page.
import { prepareAlarm, startAlarm, stopAlarm } from "./alarm.js";
import { h } from "./dom.js";

/** @typedef {{id: number, text: string, urgent: boolean, sentAt: string}} GmMessage */

// A tap that was meant for the game must not confirm a message unread.
const DEAF_MS = 700;

const cover = h("dialog", { id: "urgent", role: "alertdialog", hidden: true });

/** @type {number[]} */
let covering = [];

/** @param {GmMessage} message */
function timeOf({ sentAt }) {
  const at = new Date(sentAt);
  const isToday = at.toDateString() === new Date().toDateString();
  return at.toLocaleString(document.documentElement.lang || undefined, {
    ...(!isToday && { day: "numeric", month: "short" }),
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
}

/** @param {GmMessage} message */
export function messageText(message) {
  const sender = message.urgent ? `⚠ ${gettext("Urgent")}` : gettext("Game master");
  const time = h("time", { datetime: message.sentAt }, timeOf(message));
  return h("p", { class: "message" }, h("b", {}, `${sender} · `, time), message.text);
}

/** @param {() => void} onclick @param {string} [style] */
export const okButton = (onclick, style = "") =>
  h("button", { class: `button ${style}`, type: "button", onclick }, gettext("OK"));

/** @param {GmMessage} message @param {() => void} [confirm] while it is unread */
export const messageCard = (message, confirm) =>
  h(
    "article",
    { class: "card row", "data-urgent": message.urgent },
    messageText(message),
    confirm && okButton(confirm),
  );

/** The dialog that was opened last lies on top. Old Safari has no `showModal`, and goes by the z-index. */
function raise() {
  cover.hidden = !covering.length;
  if (!cover.showModal) return void cover.toggleAttribute("open", !cover.hidden);
  cover.close();
  if (!cover.hidden) cover.showModal();
}

/**
 * Covers the screen with them all, until one tap confirms them. With none, it uncovers it.
 * @param {GmMessage[]} messages
 * @param {(ids: number[]) => void} confirm
 */
export function coverWith(messages, confirm) {
  const ids = messages.map((message) => message.id);
  if (ids.join() === covering.join()) return;
  if (ids.some((id) => !covering.includes(id))) startAlarm();
  if (!ids.length) stopAlarm();
  covering = ids;
  // The text takes the focus, so that a key that is being held cannot press OK.
  const texts = h("div", { tabindex: 0, autofocus: true }, ...messages.map(messageText));
  const ok = Object.assign(
    okButton(() => confirm(ids), "primary"),
    { disabled: true },
  );
  setTimeout(() => (ok.disabled = false), DEAF_MS);
  cover.replaceChildren(...(ids.length ? [texts, ok] : []));
  raise();
}

export function startCover() {
  cover.setAttribute("aria-label", gettext("Urgent"));
  cover.addEventListener("cancel", (event) => event.preventDefault());
  cover.addEventListener("close", () => covering.length && !cover.open && raise());
  document.body.append(cover);
  new MutationObserver((changes) => {
    if (covering.length && changes.some(({ target }) => target !== cover)) raise();
  }).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  prepareAlarm();
}
