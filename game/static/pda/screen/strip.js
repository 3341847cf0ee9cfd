// A strip under the banners. It shows in every view, and covers none.
import { byId, fill, h } from "../../world/dom.js";
import { bearingTo } from "../position/distances.js";
import { currentFix } from "../position/gps.js";

/** @typedef {{title: string, lines: (string | false | null | undefined)[], level?: string, bearing?: number}} Said */

/** @param {string} id @param {...HTMLElement} more @returns {(said: Said | null) => void} */
export function addStrip(id, ...more) {
  const arrow = h("i", { "aria-hidden": "true" }, "↑");
  const [title, text] = [h("strong", { role: "status" }), h("p")];
  const strip = h("section", { id, class: "strip", hidden: true }, arrow, h("div", {}, title, text), ...more);
  byId("banners").after(strip);
  return (said) => {
    strip.hidden = !said;
    if (!said) return;
    strip.dataset.level = said.level ?? "bad";
    // Rewriting the same text would have it read out again.
    if (title.textContent !== said.title) title.textContent = said.title;
    text.textContent = said.lines.filter(Boolean).join("\n");
    arrow.hidden = said.bearing === undefined;
    arrow.style.transform = `rotate(${said.bearing ?? 0}deg)`;
  };
}

/** The arrow is true to the map, where north is up. @param {{name: string, latitude: number, longitude: number}} place @param {number} meters */
export function wayTo(place, meters) {
  if (!currentFix()) return { text: place.name };
  const bearing = bearingTo(place);
  const points = gettext("north,north-east,east,south-east,south,south-west,west,north-west").split(",");
  const way = {
    name: place.name,
    meters: Math.ceil(meters),
    direction: points[Math.round(bearing / 45) % 8],
  };
  return { text: fill(gettext("%(name)s: %(meters)s m %(direction)s"), way), bearing };
}
