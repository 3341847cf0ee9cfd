// Distances as the PDA shows them. The server has the last word.
import { registered } from "../registry.js";
import { state } from "../state.js";

const HUNTING_METERS = 30;
const [MAX_REACH_ALLOWANCE, MAX_DETECTION_ALLOWANCE] = [10, 15];
const WIDEST_DETECTION = 100;

/** @param {{latitude: number, longitude: number}} place @returns {L.LatLngTuple} */
export const latLng = (place) => [place.latitude, place.longitude];

/** @param {{latitude: number, longitude: number}} place */
export function metersTo(place) {
  return state.fix ? L.latLng(latLng(state.fix)).distanceTo(latLng(place)) : Infinity;
}

/** As on the server, with the best detector in the bag. */
export function detectionRange() {
  const wider = Math.max(0, ...state.inventory.map((entry) => entry.detectorMeters ?? 0));
  const radius = Math.min((state.game?.detectionRadiusMeters ?? 0) + wider, WIDEST_DETECTION);
  return radius + Math.min(state.fix?.accuracy ?? 0, MAX_DETECTION_ALLOWANCE);
}

/** Nothing can be taken before it is detected, so this is what the ring around the player shows. */
export const shownReach = () => Math.min(reach(), detectionRange());

export function reach() {
  return (state.game?.pickupRadiusMeters ?? 0) + Math.min(state.fix?.accuracy ?? 0, MAX_REACH_ALLOWANCE);
}

/**
 * @param {(marker: import("../types").Marker) => boolean} fits
 * @returns {import("../types").Marker | undefined}
 */
export function nearestMarker(fits) {
  let [nearest, least] = [/** @type {import("../types").Marker | undefined} */ (undefined), Infinity];
  for (const marker of state.markers.values()) {
    const meters = fits(marker) ? metersTo(marker) : Infinity;
    if (meters < least) [nearest, least] = [marker, meters];
  }
  return nearest;
}

/** @param {{latitude: number, longitude: number}} place @returns {number} degrees clockwise from north */
export function bearingTo(place) {
  const { latitude, longitude } = state.fix ?? place;
  const east = (((place.longitude - longitude + 540) % 360) - 180) * Math.cos((latitude * Math.PI) / 180);
  return ((Math.atan2(east, place.latitude - latitude) * 180) / Math.PI + 360) % 360;
}

/** Whether something is close enough that every step matters. */
export function isHunting() {
  const isClose = (/** @type {import("../types").Marker} */ one) =>
    !registered.looks.get(one.kind)?.isScenery && metersTo(one) <= HUNTING_METERS + one.radiusMeters;
  return Boolean(
    state.fix && (state.signal > 0 || registered.hunts.some((holds) => holds()) || nearestMarker(isClose)),
  );
}
