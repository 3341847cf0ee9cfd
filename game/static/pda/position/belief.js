// Which fixes to believe, and when someone has left a fence. The twin of world/geo/belief.py.

/** @typedef {import("../types").Fix} Fix */
/** @typedef {{latitude: number, longitude: number}} Place */
/** @typedef {{fix: Fix, at: number}} Sighting `at` is in milliseconds */
/** @typedef {{believed: Sighting, doubted: Sighting | null, trail: Sighting[]}} Track */

export const WORST_USABLE_ACCURACY = 50;
export const METERS_PER_DEGREE = 111_200;
const LONG_SILENCE_MS = 60_000;
const [USUAL_SPEED, TOP_SPEED] = [3, 20];
const WANDER_METERS = 10;
const MOMENT_MS = 5000;
const TRAIL_LENGTH = 16;

/** @param {Fix} fix */
export const isUsable = (fix) => fix.accuracy <= WORST_USABLE_ACCURACY;

/** @param {Place} from @param {Place} to @returns {[number, number]} metres east and north */
export function offset(from, to) {
  const east = ((to.longitude - from.longitude + 540) % 360) - 180;
  return [
    east * Math.cos((from.latitude * Math.PI) / 180) * METERS_PER_DEGREE,
    (to.latitude - from.latitude) * METERS_PER_DEGREE,
  ];
}

/** @param {Sighting} one @param {Sighting} other */
const apart = (one, other) => Math.hypot(...offset(one.fix, other.fix));

/** @param {Sighting} earlier @param {Sighting} later */
function agree(earlier, later, speed = TOP_SPEED) {
  const seconds = Math.max(later.at - earlier.at, 0) / 1000;
  const error = earlier.fix.accuracy + Math.min(earlier.fix.accuracy, later.fix.accuracy);
  return apart(earlier, later) <= WANDER_METERS + error + speed * seconds;
}

/** @param {Sighting} believed @param {Sighting} next */
export function isDoubtful(believed, next) {
  if (next.at - believed.at > LONG_SILENCE_MS) return false;
  if (isUsable(believed.fix) !== isUsable(next.fix)) return isUsable(believed.fix);
  return !agree(believed, next, USUAL_SPEED);
}

/** @param {Track} track @param {Sighting} next */
function isSeconded({ believed, doubted }, next) {
  if (!doubted || isUsable(doubted.fix) !== isUsable(next.fix)) return false;
  return !isUsable(next.fix) || (agree(doubted, next) && apart(doubted, next) < apart(believed, next));
}

/** @param {Track | null} track @param {Sighting} next @returns {Track} */
export function weigh(track, next, trusted = false) {
  if (!track) return { believed: next, doubted: null, trail: [next] };
  const poor = track.doubted;
  if (poor && !isUsable(poor.fix) && isUsable(next.fix) && apart(poor, next) <= WANDER_METERS) {
    const agreeing = [{ fix: next.fix, at: poor.at }, next];
    return { believed: next, doubted: null, trail: [...track.trail.slice(2 - TRAIL_LENGTH), ...agreeing] };
  }
  const trail = [...track.trail.slice(1 - TRAIL_LENGTH), next];
  if (trusted || !isDoubtful(track.believed, next) || isSeconded(track, next))
    return { believed: next, doubted: null, trail };
  return { believed: track.believed, doubted: next, trail: isUsable(next.fix) ? trail : track.trail };
}

/** @param {Track} track @param {(place: Place) => number} metersOutside */
export function hasLeft({ believed, trail }, metersOutside) {
  const isOut = (/** @type {Sighting} */ { fix }, further = 0) =>
    metersOutside(fix) - further > Math.max(fix.accuracy, WANDER_METERS);
  let first = trail.length;
  while (first > 0 && isOut(trail[first - 1])) first--;
  const [before, last] = trail.slice(-2);
  if (trail.length - first < 2 || last !== believed) return false;
  if (last.at - trail[first].at >= MOMENT_MS || trail.length - first === TRAIL_LENGTH) return true;
  return isOut(last, WANDER_METERS) && isOut(before, WANDER_METERS) && agree(before, last);
}
