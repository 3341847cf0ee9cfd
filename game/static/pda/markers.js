// Draws the state's markers.
import { fill, h } from "../world/dom.js";
import { serverText } from "./messages.js";
import { latLng } from "./ranges.js";
import { state, watch } from "./state.js";

/** @typedef {import("./types").Marker} Marker */

// A phone cannot draw thousands; past this, those nearest the middle of the map are shown.
const MOST_DRAWN = 400;
/** @type {Record<string, string>} */
const COLORS = { green: "#5be38a", yellow: "#ffd23f" };

/** @param {Marker} marker */
function describe(marker) {
  if (marker.kind === "artifact") return serverText(marker.tooltip);
  return fill(gettext("Level %(level)s"), { level: marker.level ?? 1 });
}

/** @param {Marker} marker */
function layerFor(marker) {
  if (marker.kind === "npc") {
    const health = h("progress", {
      max: marker.maxHitPoints,
      value: marker.hitPoints,
      "aria-hidden": "true",
    });
    const label = h("span", {}, `${marker.name} · ${marker.level}`, health);
    const icon = L.divIcon({ className: "npc", iconSize: [44, 44], html: label });
    return L.marker(latLng(marker), { icon, bubblingMouseEvents: true });
  }
  if (marker.radiusMeters === 0) {
    const icon = L.divIcon({ className: "spot", iconSize: [44, 44] });
    return L.marker(latLng(marker), { icon, bubblingMouseEvents: true, title: marker.name });
  }
  return L.circle(latLng(marker), {
    radius: marker.radiusMeters,
    color: COLORS[marker.color],
    weight: 3,
    fillOpacity: 0.2,
    dashArray: marker.state === "extracting" ? "10 8" : undefined,
  });
}

/** @param {L.Map} map @param {Marker} marker */
function draw(map, marker) {
  const layer = layerFor(marker).addTo(map);
  // Leaflet would read a string as HTML.
  const tooltip = () => h("div", {}, h("b", {}, marker.name), describe(marker));
  layer.bindTooltip(tooltip, { direction: "top", offset: [0, -14] });
  const element = layer.getElement();
  element?.setAttribute("data-marker-id", marker.id);
  element?.setAttribute("data-state", marker.state);
  element?.setAttribute("data-color", marker.color);
  return layer;
}

/** @param {L.Map} map */
function markersToDraw(map) {
  if (state.markers.size <= MOST_DRAWN) return state.markers;
  const middle = map.getCenter();
  const ranked = [...state.markers.values()].map((marker) => ({
    marker,
    meters: middle.distanceTo(latLng(marker)),
  }));
  const nearest = ranked.sort((a, b) => a.meters - b.meters).slice(0, MOST_DRAWN);
  return new Map(nearest.map(({ marker }) => [marker.id, marker]));
}

/** @param {L.Map} map */
export function drawMarkers(map) {
  /** @type {Map<string, {look: string, layer: L.Layer}>} */
  const drawn = new Map();
  const redraw = () => {
    const wanted = markersToDraw(map);
    for (const [id, { look, layer }] of drawn) {
      if (JSON.stringify(wanted.get(id)) === look) continue;
      layer.remove();
      drawn.delete(id);
    }
    for (const [id, marker] of wanted) {
      if (!drawn.has(id)) drawn.set(id, { look: JSON.stringify(marker), layer: draw(map, marker) });
    }
  };
  watch(["markers"], redraw);
  map.on("moveend", redraw);
}
