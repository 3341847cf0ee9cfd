// Keeps an admin list true: countdowns tick, and the rows are read again every few seconds.
import { clockText } from "./clock.js";
import { fill, h } from "./dom.js";

const REFRESH_MS = 5000;

/** @type {WeakMap<Element, number>} */
const deadlines = new WeakMap();

function tick() {
  for (const element of document.querySelectorAll("[data-seconds-left]")) {
    const deadline =
      deadlines.get(element) ?? Date.now() + Number(element.getAttribute("data-seconds-left")) * 1000;
    deadlines.set(element, deadline);
    const seconds = (deadline - Date.now()) / 1000;
    if (seconds <= 0) element.textContent = gettext("now");
    else {
      const minutes = Math.ceil(seconds / 60);
      element.replaceChildren(
        fill(gettext("in %(minutes)s min"), { minutes }),
        " ",
        h("small", {}, clockText(seconds)),
      );
    }
  }
}

/** @param {ParentNode} page */
function rowsByKey(page) {
  const rows = [...page.querySelectorAll("#result_list tbody tr")];
  // By the path alone, since the page's own links have been given the game.
  return new Map(rows.map((row) => [row.querySelector("a")?.pathname, row]));
}

async function refresh() {
  const response = await fetch(location.href);
  const fresh = rowsByKey(new DOMParser().parseFromString(await response.text(), "text/html"));
  for (const [key, row] of rowsByKey(document)) {
    // The checkbox stays, so that a selection survives.
    const cells = [...(fresh.get(key)?.children ?? [])];
    cells.forEach((cell, index) => {
      const old = row.children[index];
      if (old && !old.matches(".action-checkbox") && !old.isEqualNode(cell)) old.replaceWith(cell);
    });
  }
  tick();
}

tick();
setInterval(tick, 500);
if (document.getElementById("result_list")) {
  setInterval(() => document.hidden || refresh().catch(() => "The next round tries again."), REFRESH_MS);
}
