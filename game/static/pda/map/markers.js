// Draws the state's markers.
import { h } from "../../world/dom.js";
import { crowdedOut } from "./crowding.js";
import { showsCounts } from "./marker-counts.js";
import { isRemembered, mapOf } from "../connection/held-markers.js";
import { serverText } from "../connection/server-messages.js";
import { isLinked } from "../obstacles.js";
import { latLng } from "../position/distances.js";
import { registered } from "../registry.js";
import { state, watch } from "../state.js";

/** @typedef {import("../types").Marker} Marker */

// A phone cannot draw thousands; past this, those nearest the middle of the map are shown.
const MOST_DRAWN = 400;
/** @type {Record<string, string>} */
const COLORS = { green: "#5be38a", yellow: "#ffd23f" };

/** @param {Marker} marker */
const colorOf = ({ color }) => COLORS[color] ?? (color || COLORS.green);

/** @param {Marker} marker @param {L.PathOptions} [style] */
export const circleOf = (marker, style) =>
  L.circle(latLng(marker), {
    radius: marker.radiusMeters,
    color: colorOf(marker),
    weight: 3,
    fillOpacity: 0.2,
    ...style,
  });

/** @param {Marker} marker */
function plainLayer(marker) {
  if (!marker.radiusMeters) {
    const html = h("div", {}, h("i"), h("span", {}, marker.name));
    html.style.setProperty("--pin", colorOf(marker));
    const icon = L.divIcon({ className: "pin", iconSize: [44, 44], html });
    return L.marker(latLng(marker), { icon, bubblingMouseEvents: true });
  }
  return circleOf(marker);
}

/** With no signal all is from memory, and the status bar says so. @param {Marker} marker */
const isFaint = (marker) => isLinked() && isRemembered(marker);

/** @param {Marker} marker */
const speckOf = (marker) =>
  L.circleMarker(latLng(marker), {
    radius: 4,
    color: colorOf(marker),
    weight: 1.5,
    opacity: 0.7,
    fillOpacity: 0,
    className: "speck",
  });

/** @param {L.Map} map @param {Marker} marker @param {boolean} isSpeck */
function draw(map, marker, isSpeck) {
  const look = registered.looks.get(marker.kind);
  const layer = (isSpeck ? speckOf(marker) : (look?.layer?.(marker) ?? plainLayer(marker))).addTo(map);
  // Leaflet would read a string as HTML.
  const tooltip = () =>
    h("div", {}, h("b", {}, marker.name), look?.describe?.(marker) ?? serverText(marker.tooltip));
  layer.bindTooltip(tooltip, { direction: "top", offset: [0, -14] });
  const element = layer.getElement();
  element?.setAttribute("data-marker-id", marker.id);
  element?.setAttribute("data-state", marker.state);
  element?.setAttribute("data-color", marker.color);
  element?.classList.toggle("remembered", isFaint(marker));
  return layer;
}

/** @param {L.Map} map */
function markersToDraw(map) {
  const all = [...state.markers.values()];
  const shown = showsCounts() ? all.filter((marker) => !(marker.cell && marker.radiusMeters)) : all;
  if (shown.length <= MOST_DRAWN) return mapOf(shown);
  const middle = map.getCenter();
  const ranked = shown.map((marker) => ({
    marker,
    meters: middle.distanceTo(latLng(marker)),
  }));
  const nearest = ranked.sort((a, b) => a.meters - b.meters).slice(0, MOST_DRAWN);
  return mapOf(nearest.map(({ marker }) => marker));
}

/** Its system may load after it was first drawn. @param {Marker | undefined} marker @param {boolean} isSpeck */
const lookOf = (marker, isSpeck) =>
  JSON.stringify(marker && [marker, registered.looks.has(marker.kind), isFaint(marker), isSpeck]);

/** @param {L.Map} map */
export function drawMarkers(map) {
  /** @type {Map<string, {look: string, layer: L.Layer}>} */
  const drawn = new Map();
  /** @type {Set<string>} */
  let specks = new Set();
  const redraw = () => {
    const wanted = markersToDraw(map);
    specks = crowdedOut(map, [...wanted.values()]);
    for (const [id, { look, layer }] of drawn) {
      if (lookOf(wanted.get(id), specks.has(id)) === look) continue;
      layer.remove();
      drawn.delete(id);
    }
    for (const [id, marker] of wanted) {
      const isSpeck = specks.has(id);
      if (!drawn.has(id)) drawn.set(id, { look: lookOf(marker, isSpeck), layer: draw(map, marker, isSpeck) });
    }
  };
  watch(["markers", "view", "link"], redraw);
  watch(["fix"], () => specks.size && redraw());
  map.on("moveend", redraw);
}
