// Which markers the PDA holds. On a large field only some cells are live; circles elsewhere are remembered.
import { state, update } from "../state.js";

/** @typedef {import("../types").Marker} Marker */
/** @typedef {import("../types").View} View */
/** @typedef {{cursor: string, markers: Marker[], game: import("../types").Game | null}} Held */

const MOST_IN_HELLO = 2000;

/** @param {Marker} marker @param {View | null} view */
export const isRemembered = (marker, view = state.view) =>
  Boolean(marker.cell && view?.cells && !view.cells.includes(marker.cell));

/** @param {Marker[]} markers */
export const mapOf = (markers) => new Map(markers.map((marker) => [marker.id, marker]));

/**
 * What a request names as its cursor. The answer builds on this, whatever has happened meanwhile.
 * @param {(marker: Marker) => unknown} fits
 * @param {number} most as many as the request has room for
 * @returns {Held}
 */
export function hold(fits, most) {
  const markers = [...state.markers.values()].filter((marker) => marker.tag && fits(marker)).slice(0, most);
  return { cursor: markers.map((marker) => marker.tag).join(""), markers, game: state.game };
}

/** All that a snapshot need not repeat. @returns {Held} */
export function holdLive() {
  const held = hold((marker) => !isRemembered(marker), MOST_IN_HELLO);
  return { ...held, cursor: (state.gameTag ?? "") + held.cursor };
}

/** @param {{markers: Marker[], gone?: string[]}} answer @param {Held} [held] */
export function markersOf(answer, held) {
  const gone = new Set(answer.gone);
  const kept = answer.gone ? held?.markers.filter((marker) => !gone.has(marker.tag)) : null;
  return [...(kept ?? []), ...answer.markers];
}

/** The circles that are worth remembering once this is the view. @param {View | null} view */
export const rememberedUnder = (view) =>
  view && view.audience === state.view?.audience
    ? [...state.markers.values()].filter((marker) => isRemembered(marker, view))
    : [];

/** The circles of the cells that come alive follow, one message each. @param {View} view */
export function changeView(view) {
  const live = [...state.markers.values()].filter((marker) => !isRemembered(marker));
  update({ markers: mapOf([...rememberedUnder(view), ...live]), view });
}

/** One that only goes out of view is remembered. @param {string} id */
export function removeMarker(id) {
  const marker = state.markers.get(id);
  if (marker && !isRemembered(marker)) state.markers.delete(id);
  update({ markers: state.markers });
}

/** @param {Record<string, number>} changed */
export function changeCounts(changed) {
  const counts = Object.entries({ ...state.counts, ...changed }).filter(([, count]) => count);
  update({ counts: Object.fromEntries(counts) });
}
