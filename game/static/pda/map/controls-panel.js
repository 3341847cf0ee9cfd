// The panel under the map offers one action: the one that fits now. A button steps through the others.
// It reads its rows as they are, so a system needs to do no more than hide a row or block its button.
import { h } from "../../world/dom.js";
import { barred, watchObstacles } from "../obstacles.js";

const [STANDING, BLOCKED, READY, URGENT, BUSY] = [0, 1, 2, 3, 4];

const panel = /** @type {HTMLElement} */ (document.querySelector(".controls"));
const next = h("button", { id: "next-action", type: "button", hidden: true });

/** @typedef {{row: Element, rank: number}} Offer */
/** @type {Offer[]} */
let offers = [];
/** What the player has picked or pressed. It stays until it fits less well, or a row comes or goes. @type {Offer | undefined} */
let chosen;
/** @type {Offer | undefined} */
let shown;

/** @param {Element} row @param {string} selector */
const has = (row, selector) => row.matches(selector) || Boolean(row.querySelector(selector));

/** @param {Element} row */
function rankOf(row) {
  if (has(row, "[data-busy]")) return BUSY;
  if (has(row, "[data-urgent]")) return URGENT;
  if (row.matches(".control")) return STANDING;
  return has(row, "[data-blocked]") ? BLOCKED : READY;
}

/** @param {Element} row */
function isOffered(row) {
  if (row === next || row.matches("[hidden]")) return false;
  if (row.matches(".control")) return Boolean(row.querySelector(":scope > :not([hidden])"));
  return !(barred()?.isLasting && rankOf(row) === BLOCKED);
}

function arrange() {
  const before = offers;
  offers = [...panel.children].filter(isOffered).map((row) => ({ row, rank: rankOf(row) }));
  const isSameRows = offers.length === before.length && offers.every(({ row }, at) => row === before[at].row);
  const kept = offers.find(({ row, rank }) => isSameRows && row === chosen?.row && rank >= chosen.rank);
  if (!kept) chosen = undefined;
  const [best] = [...offers].sort((a, b) => b.rank - a.rank);
  shown = best?.rank === BUSY ? best : (kept ?? best);
  for (const row of panel.children) row.classList.toggle("folded", row !== shown?.row && row !== next);
  panel.classList.toggle("empty", !shown);
  next.toggleAttribute("hidden", offers.length < 2);
  const text = `${offers.indexOf(shown) + 1}/${offers.length}`;
  if (next.textContent === text) return;
  next.textContent = text;
  next.setAttribute("aria-label", `${text}: ${gettext("Next action")}`);
}

export function startPanel() {
  panel.append(next);
  next.addEventListener("click", () => {
    chosen = offers[(offers.findIndex((one) => one === shown) + 1) % offers.length];
    arrange();
  });
  // A fight stays under the thumb, even if a step brings something else into reach.
  panel.addEventListener("pointerdown", ({ target }) => target !== next && (chosen = shown));
  const attributeFilter = ["hidden", "data-blocked", "data-busy", "data-urgent"];
  new MutationObserver(arrange).observe(panel, { subtree: true, childList: true, attributeFilter });
  watchObstacles([], arrange);
}
