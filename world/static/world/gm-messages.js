// How a GM's messages look, on a PDA and on an actor's page.
import { prepareAlarm, startAlarm, stopAlarm } from "./alarm.js";
import { ceaseFireBand } from "./cease-fire.js";
import { fill, h } from "./dom.js";
import { setLayer } from "./layers.js";
import { deafen, timeOf } from "./message-parts.js";

/**
 * @typedef {object} GmMessage
 * @property {number} id
 * @property {string} text
 * @property {boolean} urgent
 * @property {string} sentAt
 * @property {true} [ceaseFire]
 * @property {{id: string, name: string}} [sender] a team's leader
 * @property {string} [plannedId] of a timed message that phones store
 * @property {boolean} [isUnconfirmed] it is shown from the stored plan
 */

// The text takes the focus, so that a key that is being held cannot press OK.
const texts = h("div", { class: "texts", tabindex: 0 });
const ok = h("button", { class: "button primary", type: "button" });
const cover = h("section", { id: "urgent", role: "alertdialog", hidden: true }, texts, ok);

/** @type {import("./layers.js").Layer} */
const layer = {
  rank: "urgent message",
  element: cover,
  onTop() {
    deafen(ok);
    texts.focus();
  },
};

/** @type {GmMessage[]} */
let covering = [];

/** The same for a planned message and for the real one that replaces it. @param {GmMessage} message */
export const identityOf = (message) => message.plannedId ?? message.id;

/** @param {GmMessage} message */
function senderOf({ ceaseFire, urgent, sender }) {
  if (sender) return fill(gettext("Leader %(name)s"), sender);
  if (ceaseFire) return gettext("Cease fire");
  return urgent ? `⚠ ${gettext("Urgent")}` : gettext("Game master");
}

/** @param {GmMessage} message */
export function messageText(message) {
  const time = h("time", { datetime: message.sentAt }, timeOf(message.sentAt));
  const doubt = message.isUnconfirmed && h("small", {}, gettext("Planned, not confirmed"));
  return h("p", { class: "message" }, h("b", {}, `${senderOf(message)} · `, time), message.text, doubt);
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

/**
 * Covers the screen with the urgent ones, until one tap confirms them. With none, it uncovers it.
 * A cease-fire has its own screen, which only the game's state may raise.
 * @param {GmMessage[]} unread
 * @param {(ids: number[]) => void} confirm
 */
export function coverWith(unread, confirm) {
  const messages = unread.filter((message) => message.urgent && !message.ceaseFire);
  const ids = messages.map((message) => message.id);
  if (ids.join() === covering.map((message) => message.id).join()) return;
  if (messages.some((message) => !covering.map(identityOf).includes(identityOf(message)))) startAlarm();
  if (!ids.length) stopAlarm();
  covering = messages;
  texts.replaceChildren(...messages.map(messageText));
  deafen(ok).onclick = () => confirm(ids);
  setLayer(layer, ids.length > 0);
}

export function startCover() {
  cover.setAttribute("aria-label", gettext("Urgent"));
  ok.textContent = gettext("OK");
  cover.append(ceaseFireBand());
  prepareAlarm();
}
