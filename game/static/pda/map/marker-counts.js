// Stands in for the circles with their numbers, while the map shows more of a large field than is sent.
import { h } from "../../world/dom.js";
import { isLinked } from "../obstacles.js";
import { state, watch } from "../state.js";

export const showsCounts = () => isLinked() && state.view?.complete === false;

/** @param {string} block @returns {L.LatLngTuple} */
function middleOf(block) {
  const [latitude, longitude] = block.split(",").map(Number);
  return [latitude, longitude];
}

export const countedPlaces = () => Object.keys(state.counts).map(middleOf);

// Numbers that would be closer on the screen are added up.
const APART_PIXELS = 46;

/** @param {L.Map} map */
function spacedCounts(map) {
  /** @type {{place: L.LatLngTuple, point: L.Point, count: number}[]} */
  const spaced = [];
  for (const [block, count] of Object.entries(state.counts).sort()) {
    const point = map.project(middleOf(block));
    const near = spaced.find((one) => one.point.distanceTo(point) < APART_PIXELS);
    if (near) near.count += count;
    else spaced.push({ place: middleOf(block), point, count });
  }
  return spaced;
}

/** @param {L.Map} map */
export function drawCounts(map) {
  const layer = L.layerGroup().addTo(map);
  const redraw = () => {
    layer.clearLayers();
    if (!showsCounts() || map.getZoom() === undefined) return;
    for (const { place, count } of spacedCounts(map)) {
      const icon = L.divIcon({ className: "count", iconSize: [44, 44], html: h("b", {}, String(count)) });
      L.marker(place, { icon, title: gettext("Zoom in"), zIndexOffset: -1000 })
        .on("click", () => map.setView(place, map.getZoom() + 2))
        .addTo(layer);
    }
  };
  watch(["counts", "view", "link"], redraw);
  map.on("zoomend", redraw);
}
