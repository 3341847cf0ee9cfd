import { byId, h } from "../../world/dom.js";

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-tab]")]);

/** @param {string | undefined} name */
export function showView(name) {
  byId("pda").dataset.view = name;
  for (const tab of tabs) {
    tab.setAttribute("aria-current", String(tab.dataset.tab === name));
    // The map stays beneath the other views, and beside them on a wide screen.
    if (tab.dataset.tab !== "map") byId(`view-${tab.dataset.tab}`).hidden = tab.dataset.tab !== name;
  }
}

/**
 * A tab before "More". It is made here, since a page that the phone has stored may be older than its scripts.
 * @param {string} name
 * @param {string} label
 * @param {string} iconPath
 */
export function addTab(name, label, iconPath) {
  const more = tabs[tabs.length - 1];
  const icon = /** @type {Element} */ (more.querySelector("svg")?.cloneNode(true));
  icon.firstElementChild?.setAttribute("d", iconPath);
  const tab = h("button", { type: "button", "data-tab": name, onclick: () => showView(name) }, icon, label);
  const view = h("section", { id: `view-${name}`, class: "sheet", tabindex: 0, hidden: true });
  view.setAttribute("aria-label", label);
  more.before(tab);
  byId("view-more").before(view);
  tabs.splice(-1, 0, tab);
  return { tab, view };
}

export function startTabs() {
  for (const tab of tabs) tab.addEventListener("click", () => showView(tab.dataset.tab));
  showView("map");
}
