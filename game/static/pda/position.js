// Where the player is: by GPS or, in practice mode, by a tap on the map.
import { state, update, watch } from "./state.js";

export const WORST_USABLE_ACCURACY = 50;
const MAX_AGE_MS = 15_000;
const FIX_PATIENCE_MS = 20_000;
const PRACTICE_ACCURACY = 5;

let fixedAt = 0;
let watchStartedAt = 0;
let watchId = 0;

/** @returns {import("./types").Fix | null} none, rather than an old one */
export function currentFix() {
  return state.gps === "practice" || Math.abs(Date.now() - fixedAt) <= MAX_AGE_MS ? state.fix : null;
}

export function gpsProblem() {
  if (state.gps === "denied")
    return gettext("Location is blocked. Allow it for this site in your browser's settings.");
  if (state.gps === "unavailable")
    return gettext("Browsers give GPS only to https:// pages. Ask a game master for the secure link.");
  return null;
}

/** Until there is a fix to act on, or it is clear that none will come soon. */
export async function waitForFix() {
  const until = performance.now() + FIX_PATIENCE_MS;
  const isUsable = () => (currentFix()?.accuracy ?? Infinity) <= WORST_USABLE_ACCURACY;
  while (!isUsable() && !gpsProblem() && performance.now() < until)
    await new Promise((resolve) => setTimeout(resolve, 250));
}

/** @param {L.LatLng} place */
export function pretendToBeAt(place) {
  const { lat, lng } = place.wrap();
  update({ gps: "practice", fix: { latitude: lat, longitude: lng, accuracy: PRACTICE_ACCURACY } });
}

function watchGps() {
  watchStartedAt = Date.now();
  navigator.geolocation.clearWatch(watchId);
  watchId = navigator.geolocation.watchPosition(
    ({ coords: { latitude, longitude, accuracy } }) => {
      if (state.gps === "practice") return;
      fixedAt = Date.now();
      update({ gps: "on", fix: { latitude, longitude, accuracy } });
    },
    (error) => {
      if (state.gps !== "practice" && error.code === error.PERMISSION_DENIED)
        update({ gps: "denied", fix: null });
    },
    { enableHighAccuracy: true, maximumAge: 0 },
  );
}

function checkGps() {
  if (state.gps === "on" && !currentFix()) update({ gps: "searching", fix: null });
  // Some phones report only movement. A new watch makes them say where they stand.
  const quietFor = Date.now() - Math.max(fixedAt, watchStartedAt);
  if (state.gps !== "practice" && quietFor > (state.gps === "on" ? MAX_AGE_MS / 2 : 2 * MAX_AGE_MS))
    watchGps();
}

export function startPosition() {
  const hasGps = isSecureContext && "geolocation" in navigator;
  const start = () => {
    update({ gps: hasGps ? "searching" : "unavailable", fix: null });
    if (hasGps) watchGps();
  };
  start();
  if (hasGps) setInterval(checkGps, 1000);
  watch(["game"], () => state.gps === "practice" && !state.game?.practice && start());
}
