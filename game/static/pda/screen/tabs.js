// The bar holds five tabs. Those that do not fit are listed at the top of More, which shows their count.
import { byId, h } from "../../world/dom.js";

const MOST_IN_BAR = 5;

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-tab]")]);
const more = /** @type {HTMLElement} */ (tabs.pop());
const bar = /** @type {HTMLElement} */ (more.parentElement);
const overflow = h("div", { id: "more-tabs" });
const overflowCount = more.appendChild(h("small", { id: "more-count" }));
const observer = new MutationObserver(arrange);

function arrange() {
  const extra = tabs.filter((tab) => !tab.hidden).slice(MOST_IN_BAR - 1);
  const inBar = [...tabs.filter((tab) => !extra.includes(tab)), more];
  fillWith(overflow, extra);
  fillWith(bar, inBar);
  const count = extra.reduce((sum, tab) => sum + (Number(tab.querySelector("small")?.textContent) || 0), 0);
  overflowCount.textContent = String(count || "");
  const { view } = byId("pda").dataset;
  more.setAttribute("aria-current", String([more, ...extra].some((tab) => tab.dataset.tab === view)));
}

/** Only if they differ: a button that is put back loses the tap under way. @param {Element} parent @param {Element[]} wanted */
function fillWith(parent, wanted) {
  const isSame = (/** @type {Element} */ tab, /** @type {number} */ index) => parent.children[index] === tab;
  if (parent.children.length !== wanted.length || !wanted.every(isSame)) parent.replaceChildren(...wanted);
}

/** @param {string | undefined} name */
export function showView(name) {
  byId("pda").dataset.view = name;
  for (const tab of [...tabs, more]) {
    tab.setAttribute("aria-current", String(tab.dataset.tab === name));
    // The map stays beneath the other views, and beside them on a wide screen.
    if (tab.dataset.tab !== "map") byId(`view-${tab.dataset.tab}`).hidden = tab.dataset.tab !== name;
  }
  arrange();
}

/** A view that is open closes with its tab. @param {string} name @param {boolean} isShown */
export function showTab(name, isShown) {
  tabs.find((tab) => tab.dataset.tab === name)?.toggleAttribute("hidden", !isShown);
  if (!isShown && byId("pda").dataset.view === name) showView("map");
}

/** @param {HTMLElement} tab */
function follow(tab) {
  tab.addEventListener("click", () => showView(tab.dataset.tab));
  observer.observe(tab, { attributeFilter: ["hidden"], childList: true, characterData: true, subtree: true });
}

/**
 * A tab before "More". It is made here, since a page that the phone has stored may be older than its scripts.
 * @param {string} name
 * @param {string} label
 * @param {string} iconPath
 */
export function addTab(name, label, iconPath) {
  const icon = /** @type {Element} */ (more.querySelector("svg")?.cloneNode(true));
  icon.firstElementChild?.setAttribute("d", iconPath);
  const tab = h("button", { type: "button", "data-tab": name }, icon, label);
  const view = h("section", { id: `view-${name}`, class: "sheet", tabindex: 0, hidden: true });
  view.setAttribute("aria-label", label);
  byId("view-more").before(view);
  tabs.push(tab);
  follow(tab);
  arrange();
  return { tab, view };
}

export function startTabs() {
  byId("view-more").prepend(overflow);
  // They come once it is known that the game uses them.
  for (const name of ["bag", "quests"]) showTab(name, false);
  tabs.forEach(follow);
  more.addEventListener("click", () => showView("more"));
  showView("map");
}
