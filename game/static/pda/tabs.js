import { byId } from "../world/dom.js";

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

export function startTabs() {
  for (const tab of tabs) tab.addEventListener("click", () => showView(tab.dataset.tab));
  showView("map");
}
