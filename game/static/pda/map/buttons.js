// The buttons on the map stand in one row along its lower edge, and never over the player.
import { byId, h } from "../../world/dom.js";

const CLEAR_PIXELS = 14;

const row = byId("map").appendChild(h("div", { id: "map-buttons" }));

/** @param {HTMLElement} button */
export function addMapButton(button) {
  // Leaflet would take the tap for one on the map.
  L.DomEvent.disableClickPropagation(button);
  row.append(button);
}

/** Moves the map just enough to bring a place out from under a button. @param {L.Map} map @param {L.LatLng} place */
export function uncover(map, place) {
  const frame = byId("map").getBoundingClientRect();
  const { x, y } = map.latLngToContainerPoint(place).add([frame.left, frame.top]);
  for (const cover of document.querySelectorAll("#map-buttons > *, #map .leaflet-top .leaflet-control")) {
    const { left, right, top, bottom, width } = cover.getBoundingClientRect();
    const isUnder =
      x > left - CLEAR_PIXELS &&
      x < right + CLEAR_PIXELS &&
      y > top - CLEAR_PIXELS &&
      y < bottom + CLEAR_PIXELS;
    if (!width || !isUnder) continue;
    const isAtTheSide = cover.matches(".leaflet-control");
    return void map.panBy(isAtTheSide ? [x - right - 2 * CLEAR_PIXELS, 0] : [0, y - top + 2 * CLEAR_PIXELS]);
  }
}
