// In a game with `offlinePickups` the phone knows every spot, and does the server's part of the detector.
import {
  addEntryKind,
  detectionRange,
  fill,
  isLinked,
  metersTo,
  state,
  submit,
  update,
  waiting,
  watch,
} from "../pda/toolkit.js";

/** @typedef {import("../pda/toolkit.js").Marker} Marker */

const KIND = "pickup";

export const hasSpots = () => Boolean(state.game?.offlinePickups);

export const runsOnPhone = () => hasSpots() && !isLinked();

/** An artifact that the player has not taken yet. @param {Marker} marker */
export const isSought = (marker) => marker.kind === "artifact" && !marker.waits;

/** 2 within 50 m, 1 within 100 m. */
export function coarseSignal() {
  if (!hasSpots()) return state.signal;
  let nearest = Infinity;
  for (const marker of state.markers.values())
    if (marker.spot && isSought(marker)) nearest = Math.min(nearest, metersTo(marker.spot));
  return nearest <= 50 ? 2 : nearest <= 100 ? 1 : 0;
}

/** @param {string} markerId */
export function dropMarker(markerId) {
  state.markers.delete(markerId);
  update({ markers: state.markers });
}

/** @param {Marker} marker @param {object} body with the fix from the hold's end */
export const sendLater = (marker, body) =>
  submit({ kind: KIND, route: "artifacts/extract/late", body, label: marker.name, id: marker.id });

/** A circle closes in on its spot, and opens again. @param {Marker} marker @param {boolean} waits */
function asSeen(marker, waits) {
  const isClose = marker.spot && (waits || metersTo(marker.spot) <= detectionRange());
  let seen = marker;
  if (isClose && marker.radiusMeters) {
    const tooltip = marker.state === "extracting" ? marker.tooltip : "Artifact detected";
    seen = { ...marker, ...marker.spot, radiusMeters: 0, tooltip, circle: marker };
  } else if (!isClose && marker.circle) seen = marker.circle;
  return Boolean(seen.waits) === waits ? seen : { ...seen, waits };
}

function followSpots() {
  const taken = new Set(waiting(KIND).map((entry) => entry.id));
  for (const marker of state.markers.values()) {
    const seen = marker.kind === "artifact" ? asSeen(marker, taken.has(marker.id)) : marker;
    if (seen !== marker) update({ markers: state.markers.set(marker.id, seen) });
  }
}

export function startSpots() {
  addEntryKind(KIND, {
    outcome(answer) {
      dropMarker(answer.markerId);
      return fill(gettext("%(name)s is in your bag."), answer);
    },
  });
  watch(["game", "fix", "markers", "outbox"], followSpots);
}
