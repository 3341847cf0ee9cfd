// Banners, strips and messages share what room is left once the map has half of the screen.
// If they need more, each is cut short, and then the least pressing fold away behind one button.
import { byId, h } from "../../world/dom.js";

/** The most pressing first. */
const RANKS = [
  ".cease-fire-band",
  "#banners > [data-level=bad]",
  ".strip[data-level=bad]",
  "#inbox",
  ".strip[data-level=warn]",
  "#banners > [data-level=warn]",
  ":not(#banners > *)",
  "*",
];

const list = /** @type {HTMLElement} */ (byId("banners").parentElement);
const opener = h("button", { id: "all-headlines", type: "button", hidden: true });
const frame = h("div", { id: "headlines" });
let isOpen = false;
let fitted = "";

/** @param {Element} line */
const rankOf = (line) => RANKS.findIndex((selector) => line.matches(selector));

const shownLines = () =>
  /** @type {HTMLElement[]} */ ([...list.querySelectorAll(":scope > :not(#banners), #banners > *")])
    .filter((line) => !line.hidden)
    .sort((a, b) => rankOf(a) - rankOf(b));

/** @param {HTMLElement[]} lines @param {number} room @returns {HTMLElement[]} those that were folded */
function foldToFit(lines, room) {
  const heights = lines.map((line) => line.getBoundingClientRect().height);
  const folded = lines.filter((_line, index) => {
    if (index > 0 && heights[index] > room) return true;
    room -= heights[index];
    return false;
  });
  for (const line of folded) line.classList.add("folded");
  return folded;
}

function fit() {
  const lines = shownLines();
  const key = [
    isOpen,
    innerWidth,
    innerHeight,
    ...lines.map((line) => rankOf(line) + line.textContent),
  ].join();
  if (key === fitted) return;
  fitted = key;
  for (const line of lines) line.classList.remove("folded");
  frame.dataset.size = "whole";
  opener.hidden = true;
  const room = frame.offsetHeight + byId("map").offsetHeight - Math.ceil(innerHeight / 2) - 1;
  if (!lines.length || list.scrollHeight <= room) return void (isOpen = false);
  opener.hidden = false;
  frame.dataset.size = isOpen ? "open" : "short";
  const folded = isOpen ? [] : foldToFit(lines, room);
  opener.textContent = isOpen ? "▲" : folded.length ? `+${folded.length}` : "▼";
  opener.setAttribute("aria-label", `${opener.textContent} ${gettext("Show all in full")}`);
  opener.setAttribute("aria-expanded", String(isOpen));
  opener.dataset.level = folded.some((line) => line.dataset.level === "bad") ? "bad" : "";
}

/** @param {boolean} wanted */
function setOpen(wanted) {
  isOpen = wanted;
  fit();
}

function refit() {
  fitted = "";
  fit();
}

export function startHeadlines() {
  list.replaceWith(frame);
  frame.append(list, opener);
  frame.addEventListener("click", ({ target }) => {
    if (target === opener) setOpen(!isOpen);
    else if (!opener.hidden && !(/** @type {Element} */ (target).closest("button, a"))) setOpen(true);
  });
  byId("map").addEventListener("click", () => setOpen(false));
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "data-level"] };
  new MutationObserver(fit).observe(list, changes);
  // The panel under the map comes and goes, and a system's styles may arrive after its strip.
  const sizes = new ResizeObserver(() => requestAnimationFrame(refit));
  sizes.observe(byId("map"));
}
