// Where circles would paint the map over, only those nearest the player are drawn whole. The others are specks.
import { latLng } from "../position/distances.js";
import { registered } from "../registry.js";
import { state } from "../state.js";

/** @typedef {import("../types").Marker} Marker */

const [FEW, DRAWN_WHOLE] = [20, 3];

/** How many of them lie over one another, on average, on the ground that they span. @param {Marker[]} circles */
function depthOf(circles) {
  const span = L.latLngBounds(circles.map(latLng));
  const margin = 2 * Math.max(...circles.map((one) => one.radiusMeters));
  const [width, height] = [span.getSouthEast(), span.getNorthWest()].map(
    (corner) => span.getSouthWest().distanceTo(corner) + margin,
  );
  return circles.reduce((sum, one) => sum + Math.PI * one.radiusMeters ** 2, 0) / (width * height);
}

/** @param {L.Map} map @param {Marker[]} markers @returns {Set<string>} the ids of the specks */
export function crowdedOut(map, markers) {
  const circles = markers.filter((one) => one.radiusMeters && !registered.looks.get(one.kind)?.isScenery);
  if (circles.length <= FEW || map.getZoom() === undefined) return new Set();
  const shown = map.getBounds();
  const inView = circles.filter((one) =>
    shown.intersects(L.latLng(latLng(one)).toBounds(2 * one.radiusMeters)),
  );
  if (inView.length <= FEW || depthOf(inView) < 1) return new Set();
  const middle =
    state.fix && shown.contains(latLng(state.fix)) ? L.latLng(latLng(state.fix)) : map.getCenter();
  const ranked = circles.map((one) => ({ id: one.id, meters: middle.distanceTo(latLng(one)) }));
  ranked.sort((a, b) => a.meters - b.meters);
  return new Set(ranked.slice(DRAWN_WHOLE).map(({ id }) => id));
}
