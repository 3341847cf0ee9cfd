// Distances as the PDA shows them. The server has the last word.
import { state } from "./state.js";

const MAX_REACH_ALLOWANCE = 10;

/** @param {{latitude: number, longitude: number}} place @returns {L.LatLngTuple} */
export const latLng = (place) => [place.latitude, place.longitude];

/** @param {{latitude: number, longitude: number}} place */
export function metersTo(place) {
  return state.fix ? L.latLng(latLng(state.fix)).distanceTo(latLng(place)) : Infinity;
}

export function reach() {
  return (state.game?.pickupRadiusMeters ?? 0) + Math.min(state.fix?.accuracy ?? 0, MAX_REACH_ALLOWANCE);
}

/**
 * @param {(marker: import("./types").Marker) => boolean} fits
 * @returns {import("./types").Marker | undefined}
 */
export function nearestMarker(fits) {
  let [nearest, least] = [/** @type {import("./types").Marker | undefined} */ (undefined), Infinity];
  for (const marker of state.markers.values()) {
    const meters = fits(marker) ? metersTo(marker) : Infinity;
    if (meters < least) [nearest, least] = [marker, meters];
  }
  return nearest;
}
