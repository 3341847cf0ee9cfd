// "Why can't I act now?", for every button: what the server would refuse, said before the press.
// A press is still sent. The server has the last word, and keeps its refusals for the GMs.
import { fill } from "../world/dom.js";
import { WORST_USABLE_ACCURACY, currentFix } from "./position/gps.js";
import { metersTo, reach } from "./position/distances.js";
import { registered } from "./registry.js";
import { state, watch } from "./state.js";

/**
 * @typedef {import("./registry.js").Obstacle} Obstacle
 * @typedef {object} Needs
 * @property {boolean} [fix] a usable position
 * @property {{latitude: number, longitude: number}} [near] a usable position with this in reach
 * @property {boolean} [slot] room in the bag
 * @property {boolean} [canWait] it goes through the outbox, and so needs no link
 */

export const isLinked = () => state.link === "live" || state.link === "polling";

/** What stops every action, even one under way. @returns {Obstacle | null} */
export function barred() {
  if (state.game?.paused && !state.game.ended)
    return {
      label: gettext("Paused"),
      text: gettext("The game is paused."),
      isLasting: Boolean(state.game.emergency),
    };
  return registered.bars.map((bar) => bar()).find(Boolean) || null;
}

/** @returns {Obstacle | null} */
function noLink() {
  if (isLinked()) return null;
  const label = state.link === "offline" ? gettext("Offline") : gettext("Connecting");
  return { label, text: gettext("No connection.") };
}

/** @param {Needs["near"]} [place] @returns {Obstacle | null} */
export function outOfPlace(place) {
  const fix = currentFix();
  if (!fix) return { label: gettext("No position"), text: gettext("Your position is not known yet.") };
  if (fix.accuracy > WORST_USABLE_ACCURACY) {
    const text = gettext("Your GPS is too unsure (±%(meters)s m). Find open sky and wait a moment.");
    return { label: gettext("Weak GPS"), text: fill(text, { meters: Math.ceil(fix.accuracy) }) };
  }
  if (!place || metersTo(place) <= reach()) return null;
  const way = { meters: Math.ceil(metersTo(place)), reach: Math.floor(reach()) };
  return {
    label: gettext("Too far"),
    text: fill(gettext("You are %(meters)s m away. Get within %(reach)s m."), way),
  };
}

/** @returns {Obstacle | null} */
function fullBag() {
  if (!state.game || state.inventory.length < state.game.inventorySlots) return null;
  return { label: gettext("Bag full"), text: gettext("Your bag is full. Discard something first.") };
}

/** @param {Needs} [needs] @returns {Obstacle | null} */
export function whyNot({ fix, near, slot, canWait } = {}) {
  return (
    barred() ??
    (canWait ? null : noLink()) ??
    (fix || near ? outOfPlace(near) : null) ??
    (slot ? fullBag() : null)
  );
}

/** Like `watch`, and also whenever `whyNot` may answer otherwise. @param {string[]} parts @param {() => void} listener */
export const watchObstacles = (parts, listener) =>
  watch(
    ["game", "player", "link", "gps", "fix", "inventory", "outbox", "isEarly", "foreseen", ...parts],
    listener,
  );

/**
 * Changes them in place: a redraw would pull the button from under a finger.
 * @param {Obstacle | null} obstacle
 * @param {HTMLElement} line says why
 * @param {Iterable<Element>} buttons stop looking ready
 */
export function showObstacle(obstacle, line, buttons) {
  line.classList.add("obstacle");
  line.hidden = !obstacle;
  line.textContent = obstacle?.text ?? "";
  for (const button of buttons) button.toggleAttribute("data-blocked", Boolean(obstacle));
}
