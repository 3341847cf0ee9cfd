// The cease-fire, on a PDA and on an actor's page: a screen until it is confirmed, then a band until the all-clear.
import { startAlarm, stopAlarm } from "./alarm.js";
import { h } from "./dom.js";
import { setLayer } from "./layers.js";
import { deafen, timeOf } from "./message-parts.js";

/** @typedef {{text: string, at: string}} Emergency */

/** @type {HTMLElement[]} */
const bands = [];
const words = h("div", { tabindex: 0 });
const understood = h("button", { type: "button", class: "button", onclick: () => onConfirm() });
const screen = h("section", { id: "cease-fire", role: "alertdialog", hidden: true }, words, understood);

/** @type {import("./layers.js").Layer} */
const layer = {
  rank: "cease-fire",
  element: screen,
  onTop() {
    deafen(understood);
    words.focus();
  },
};

let onConfirm = () => {};
let drawn = "";
/** @type {(band: HTMLElement) => void} */
let drawBand = (one) => void (one.hidden = true);

/**
 * An unread "Attack!" from before a cease-fire must not pop up during it.
 * @param {{sentAt: string}} message
 * @param {Emergency | null | undefined} emergency
 */
export const waitsForAllClear = ({ sentAt }, emergency) =>
  Boolean(emergency && Date.parse(sentAt) <= Date.parse(emergency.at));

/** Another way to confirm, beside the button. @param {(confirm: () => void) => HTMLElement} make */
export const addCeaseFireControl = (make) => screen.append(make(() => onConfirm()));

/** For the page, and for each screen that hides the page's. It keeps itself up to date. */
export function ceaseFireBand() {
  const band = h("div", { class: "cease-fire-band", role: "alert" });
  bands.push(band);
  drawBand(band);
  return band;
}

/**
 * @param {Emergency | null | undefined} emergency
 * @param {boolean} isConfirmed
 * @param {() => void} confirm
 */
export function showCeaseFire(emergency, isConfirmed, confirm) {
  onConfirm = confirm;
  const wanted = JSON.stringify([emergency, isConfirmed]);
  if (wanted === drawn) return;
  drawn = wanted;
  const [title, agree] = [gettext("Cease fire"), gettext("I have stopped")];
  drawBand = (band) => {
    band.hidden = !emergency;
    if (!emergency) return band.replaceChildren();
    const text = emergency.text || gettext("Wait for the all-clear.");
    band.replaceChildren(h("p", {}, h("b", {}, title), text));
    if (!isConfirmed)
      band.append(deafen(h("button", { type: "button", class: "button", onclick: confirm }, agree)));
  };
  bands.forEach(drawBand);
  const isNew = emergency && !isConfirmed;
  if (isNew) {
    screen.setAttribute("aria-label", title);
    deafen(understood).textContent = agree;
    words.replaceChildren(
      h("h2", {}, title),
      h("p", {}, gettext("This is real, and not part of the game.")),
      h("p", { class: "words" }, emergency.text),
      h("p", {}, gettext("Stop playing and wait for the all-clear.")),
      h("time", { datetime: emergency.at }, timeOf(emergency.at)),
    );
    startAlarm("cease-fire");
  } else stopAlarm("cease-fire");
  setLayer(layer, Boolean(isNew));
}
