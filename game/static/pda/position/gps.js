// Where the player is: by the GPS fixes that are believed or, in practice mode, by a tap on the map.
import { WORST_USABLE_ACCURACY, isDoubtful, weigh } from "./belief.js";
import { judgeAge } from "./fix-age.js";
import { needsGps } from "./need.js";
import { askServerTime } from "../clock/server-clock.js";
import { state, update, watch } from "../state.js";

export { WORST_USABLE_ACCURACY };
export const hasGps = isSecureContext && "geolocation" in navigator;
const MAX_AGE_MS = 15_000;
const FIX_PATIENCE_MS = 20_000;
// For so long, a doubted fix or an error waits to be contradicted.
const SECOND_OPINION_MS = 2500;
const [COARSE_METERS, COARSE_FOR_MS] = [1000, 5000];
const PRACTICE_ACCURACY = 5;

/** @type {import("./belief.js").Track | null} */
let track = null;
let leaps = 0;
let failedAt = 0;
let coarseSince = 0;
let watchStartedAt = 0;
let watchId = 0;
let hasAskedTime = false;
let isStarted = false;

/** @param {number} moment */
const since = (moment) => Math.abs(Date.now() - moment);

/** @returns {import("../types").Fix | null} the believed one; none, rather than an old one */
export function currentFix() {
  return state.gps === "practice" || (track && since(track.believed.at) <= MAX_AGE_MS) ? state.fix : null;
}

/** The recent fixes, for `hasLeft`. None while the player moves by taps. */
export const currentTrack = () => track;
/** How often a doubted fix has come to be believed. */
export const leapCount = () => leaps;
export const secondsSinceFix = () => track && Math.floor(since(track.believed.at) / 1000);
/** Whether fixes stay kilometres wide, as they do while precise location is off. */
export const isCoarse = () => coarseSince > 0 && since(coarseSince) >= COARSE_FOR_MS;

/** What no waiting will mend. */
export function gpsProblem() {
  if (state.gps === "denied")
    return gettext("Location is blocked. Allow it for this site in your browser's settings.");
  if (state.gps === "unavailable")
    return gettext("Browsers give GPS only to https:// pages. Ask a game master for the secure link.");
  return null;
}

/** Until there is a fix to act on, or it is clear that none will come soon. */
export async function waitForFix() {
  askForGps();
  const until = performance.now() + FIX_PATIENCE_MS;
  const canAct = () => (currentFix()?.accuracy ?? Infinity) <= WORST_USABLE_ACCURACY;
  while (!canAct() && !gpsProblem() && performance.now() < until)
    await new Promise((resolve) => setTimeout(resolve, 250));
}

/** @param {L.LatLng} place */
export function pretendToBeAt(place) {
  const { lat, lng } = place.wrap();
  [track, failedAt, coarseSince] = [null, 0, 0];
  update({ gps: "practice", fix: { latitude: lat, longitude: lng, accuracy: PRACTICE_ACCURACY } });
}

export function useGps() {
  update({ gps: hasGps ? "searching" : "unavailable", fix: null });
  if (hasGps) watchGps();
}

/** @param {GeolocationPosition} position */
function onFix({ coords: { latitude, longitude, accuracy }, timestamp }) {
  if (state.gps === "practice") return;
  const age = judgeAge(timestamp);
  if (age === "old") return void checkClock();
  const next = { fix: { latitude, longitude, accuracy }, at: Date.now() };
  const doubted = track?.doubted;
  // The same fix handed over twice at once is still one fix.
  const isSame = age === "repeated" && JSON.stringify(doubted?.fix) === JSON.stringify(next.fix);
  if (doubted && isSame && since(doubted.at) < SECOND_OPINION_MS) return;
  failedAt = 0;
  coarseSince = accuracy >= COARSE_METERS ? coarseSince || next.at : 0;
  const before = track;
  track = weigh(track, next, state.game?.practice);
  if (track.believed !== next) return;
  if (before && doubted && isDoubtful(before.believed, next)) leaps++;
  update({ gps: "on", fix: next.fix });
}

/** A fix that looks old by this phone's clock may be new by the server's. */
function checkClock() {
  if (hasAskedTime) return;
  hasAskedTime = true;
  askServerTime().then((isKnown) => isKnown && watchGps());
}

/** @param {GeolocationPositionError} error */
function onError(error) {
  if (state.gps === "practice") return;
  if (error.code === error.PERMISSION_DENIED) update({ gps: "denied", fix: null });
  else failedAt ||= Date.now();
}

function watchGps() {
  watchStartedAt = Date.now();
  navigator.geolocation.clearWatch(watchId);
  watchId = navigator.geolocation.watchPosition(onFix, onError, { enableHighAccuracy: true, maximumAge: 0 });
}

function checkGps() {
  if (state.gps === "practice") return;
  const hasFailed = failedAt > 0 && since(failedAt) >= SECOND_OPINION_MS;
  if (state.gps !== "denied" && (hasFailed || (state.gps === "on" && !currentFix()))) {
    coarseSince = 0;
    update({ gps: "lost", fix: null });
  }
  // Some phones report only movement. A new watch makes them say where they stand.
  const heardAt = (track?.doubted ?? track?.believed)?.at ?? 0;
  const isInDoubt = track?.doubted && heardAt >= watchStartedAt;
  const patience = isInDoubt ? SECOND_OPINION_MS : state.gps === "on" ? MAX_AGE_MS / 2 : 2 * MAX_AGE_MS;
  if (since(Math.max(heardAt, watchStartedAt)) > patience) watchGps();
}

/** The browser may ask the player. In a game that needs no GPS, that waits until they want their position. */
export function askForGps() {
  if (isStarted) return;
  isStarted = true;
  if (state.gps !== "practice") useGps();
  if (hasGps) setInterval(checkGps, 500);
}

export function startPosition() {
  watch(["game", "markers", "quests", "geiger", "lateParts"], () => state.game && needsGps() && askForGps());
  // What is allowed already costs no question, and a call for help then has a position at once.
  navigator.permissions?.query?.({ name: "geolocation" }).then(
    (permission) => permission.state === "granted" && askForGps(),
    () => null,
  );
  watch(["game"], () => state.gps === "practice" && !state.game?.practice && useGps());
}
