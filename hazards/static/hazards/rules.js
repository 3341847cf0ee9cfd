// What the server will make of a trail: dose, death, the wait and shelter. Pure, and the twin of the Python.
// tests/hazards/trail_cases.json holds both to the same answers. Times are in milliseconds.
import { WORST_USABLE_ACCURACY, hasLeft, metersOutside, offset, weigh } from "../pda/toolkit.js";

/**
 * @typedef {import("../pda/toolkit.js").Sighting} Sighting
 * @typedef {{key: string, geometry: any, dosePerMinute?: number, anomalyType?: string, waitSeconds?: number}} Place
 * @typedef {object} Field what the phone knows of the game
 * @property {Place[]} anomalies
 * @property {Place[]} shelters
 * @property {Place[]} bases
 * @property {number[]} strikes of deadly emissions
 * @property {number | null} returnSeconds null if the dead must go to a base
 * @property {number | null} lives
 * @property {{resistPercent?: number, protects?: Record<string, number>}[]} bag
 * @property {boolean} [trusted] in practice mode, every fix is believed
 * @typedef {object} Life
 * @property {number} at the time up to which it is known
 * @property {number} dose
 * @property {number} deaths
 * @property {{cause: string, at: number, base: string | null, returnsAt: number | null} | null} death
 * @property {number} returnedAt
 * @property {Record<string, number>} inside since when, by the base's key
 * @property {{key: string, at: number} | null} sign the last that was scanned, while it holds
 * @property {import("../pda/toolkit.js").Track | null} track
 */

const [DEADLY, MOST_RESIST_PERCENT] = [100, 80];
const [MOMENT_MS, RECENT_MS, SIGN_COVERS_MS] = [5000, 30_000, 15 * 60_000];
const [WANDER_METERS, SPRINT, HURRYING_SPEED] = [10, 9, 2];
// A step over an edge is measured at so many points.
const SAMPLES = 20;

/** @param {Sighting} seen */
const isUsable = ({ fix }) => fix.accuracy <= WORST_USABLE_ACCURACY;
/** @param {number} meters @param {Sighting} seen */
const isOutside = (meters, { fix }) => meters > Math.max(fix.accuracy, WANDER_METERS);

/** @param {number} at @param {Partial<Life>} [known] @returns {Life} */
export const lifeFrom = (at, known) => ({
  ...{ at, dose: 0, deaths: 0, death: null, returnedAt: 0, inside: {}, sign: null, track: null },
  ...known,
});

/** The share of the time between two fixes that was spent there. @param {Place} place @param {Sighting} start @param {Sighting} end */
function shareIn(place, start, end) {
  /** @param {number} along */
  const isIn = (along) =>
    !metersOutside(place, {
      latitude: start.fix.latitude + (end.fix.latitude - start.fix.latitude) * along,
      longitude: start.fix.longitude + (end.fix.longitude - start.fix.longitude) * along,
    });
  const gap = end.at - start.at;
  if (!isUsable(start) || !isUsable(end) || gap <= 0 || gap > RECENT_MS) return 0;
  if (isIn(0) && isIn(1)) return 1;
  const meters = Math.hypot(...offset(start.fix, end.fix));
  if (gap > MOMENT_MS || meters > (SPRINT * gap) / 1000 || metersOutside(place, end.fix) > meters) return 0;
  return Array.from({ length: SAMPLES }, (_, index) => (index + 0.5) / SAMPLES).filter(isIn).length / SAMPLES;
}

/** Each sort of protection takes its share of what the other lets through. @param {Field["bag"]} bag */
function shareLetThrough(bag, anomalyType = "") {
  const resisted = bag.reduce((sum, entry) => sum + (entry.resistPercent ?? 0), 0);
  const typed = bag
    .flatMap((entry) => Object.entries(entry.protects ?? {}))
    .reduce(
      (sum, [type, percent]) => sum + (type.toLowerCase() === anomalyType.toLowerCase() ? percent : 0),
      0,
    );
  return (1 - Math.min(resisted, MOST_RESIST_PERCENT) / 100) * (1 - Math.min(typed, 100) / 100);
}

/** @param {Life} life @param {Field} field @param {number} at */
function planReturn(life, field, at) {
  const { death } = life;
  if (!death || (field.lives !== null && life.deaths >= field.lives)) return;
  const [base] = field.bases
    .filter(({ key }) => key in life.inside || key === life.sign?.key)
    .sort((one, other) => (one.waitSeconds ?? 0) - (other.waitSeconds ?? 0));
  if (base && !death.base) death.returnsAt = at + (base.waitSeconds ?? 0) * 1000;
  if (!base && death.base) death.returnsAt = null;
  if (field.returnSeconds !== null) death.returnsAt ??= death.at + field.returnSeconds * 1000;
  death.base = base?.key ?? null;
}

/** @param {Life} life @param {Field} field @param {string} cause @param {number} at */
function die(life, field, cause, at) {
  if (life.death) return;
  life.deaths++;
  life.death = { cause, at, base: null, returnsAt: null };
  planReturn(life, field, at);
}

/** @param {Life} life @param {number} at */
function returnIfDue(life, at) {
  const { returnsAt, base } = life.death ?? {};
  if (returnsAt == null || returnsAt > at) return;
  Object.assign(life, { death: null, dose: 0, returnedAt: returnsAt });
  if (life.sign?.key === base) life.sign = null;
}

/** Only a sure position kills. @param {Life} life @param {Field} field @param {number} at */
function strike(life, field, at) {
  const { sign, track } = life;
  if (sign && at - sign.at <= SIGN_COVERS_MS && field.shelters.some(({ key }) => key === sign.key)) return;
  if (!track || !isUsable(track.believed) || at - track.believed.at > RECENT_MS) return;
  const { believed } = track;
  const meters = Math.min(...field.shelters.map((shelter) => metersOutside(shelter, believed.fix)));
  if (isOutside(meters - (HURRYING_SPEED * (at - believed.at)) / 1000, believed))
    die(life, field, "emission", at);
}

/** @param {Life} life @param {Field} field @param {import("../pda/toolkit.js").Track} track */
function cross(life, field, track) {
  const seen = track.believed;
  for (const base of field.bases) {
    const [since, outside] = [
      life.inside[base.key],
      (/** @type {any} */ place) => metersOutside(base, place),
    ];
    if (since === undefined) {
      if (outside(seen.fix) <= Math.min(seen.fix.accuracy, WORST_USABLE_ACCURACY))
        life.inside[base.key] = seen.at;
    } else if (hasLeft({ ...track, trail: track.trail.filter(({ at }) => at >= since) }, outside))
      delete life.inside[base.key];
  }
  const signed = [...field.bases, ...field.shelters].find(({ key }) => key === life.sign?.key);
  if (signed && isUsable(seen) && isOutside(metersOutside(signed, seen.fix), seen)) life.sign = null;
  planReturn(life, field, seen.at);
}

/** @param {Life} life @param {Field} field @param {Sighting} seen */
function step(life, field, seen) {
  const before = life.track?.believed;
  life.track = weigh(life.track, seen, field.trusted);
  if (life.track.believed !== seen) return;
  cross(life, field, life.track);
  if (life.death || !before) return;
  const rate = field.anomalies.reduce(
    (sum, one) =>
      sum +
      (one.dosePerMinute ?? 0) * shareIn(one, before, seen) * shareLetThrough(field.bag, one.anomalyType),
    0,
  );
  const minutes = Math.max(seen.at - Math.max(before.at, life.returnedAt), 0) / 60_000;
  // Or many fractions might add up to a hair less than they should.
  life.dose = Math.min(+(life.dose + rate * minutes).toFixed(6), DEADLY);
  if (life.dose >= DEADLY) die(life, field, "dose", seen.at);
}

/**
 * Changes the life in place.
 * @param {Life} life
 * @param {Field} field
 * @param {{at: number, fix?: Sighting["fix"], hit?: boolean, sign?: string}} happening with only `at`, time passes
 */
export function follow(life, field, { at, fix, hit, sign }) {
  for (const strikeAt of field.strikes.filter((one) => life.at <= one && one < at)) {
    returnIfDue(life, strikeAt);
    strike(life, field, strikeAt);
  }
  returnIfDue(life, at);
  life.at = Math.max(life.at, at);
  if (fix) step(life, field, { fix, at });
  if (hit) die(life, field, "hit", at);
  if (sign && (life.death || field.shelters.some(({ key }) => key === sign))) {
    life.sign = { key: sign, at };
    planReturn(life, field, at);
  }
}
