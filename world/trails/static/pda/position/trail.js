// With no signal the believed fixes are kept, and go out in order with the outbox.
import { fill } from "../../world/dom.js";
import { secondsSince, stamp } from "../clock/steady-clock.js";
import { SERVER_FAULT, sendQueued } from "../connection/api.js";
import { poll } from "../connection/link.js";
import { isLinked } from "../obstacles.js";
import { addQueue, flush, oldestWaitingAt } from "../outbox.js";
import { MOST_FAULTS, setAsideText } from "../outbox/faults.js";
import { dueObjectives } from "../quest-objectives.js";
import { state, update, watch } from "../state.js";
import { forget, namesWith, recall, remember } from "../storage/memory.js";
import { metersTo } from "./distances.js";
import { currentFix } from "./gps.js";

/**
 * @typedef {import("./belief.js").Sighting} Sighting `at` is on the clock of `stamp()`
 * @typedef {[number, number, number, number]} Kept latitude, longitude, accuracy and `at`
 * @typedef {{stamp: import("../clock/steady-clock.js").Stamp, heardAt: number, fixes: Kept[]}} Page
 *   Each is stored by itself, so that a new fix rewrites little.
 * @typedef {{page: Page, fixes: Kept[]}} Part
 */

const [MOVING_MS, STILL_MS, LEAST_STEP_METERS] = [2000, 5000, 3];
// A link that has been connecting for so long is as good as none.
const PATIENCE_MS = 15_000;
const [FIXES_A_PAGE, PAGES_A_REQUEST, MOST_PAGES] = [100, 19, 300];
// A step needs the fixes before it, so a request repeats the last few.
const OVERLAP = 4;
const [RETRY_MS, ASK_AGAIN_MS, TIMEOUT_MS] = [3000, 60_000, 60_000];
const PASSING_STATUSES = [401, 403, 408, 429];

/** @type {(() => unknown)[]} */
const needs = [() => dueObjectives().some((objective) => objective.latitude != null)];
/** @type {((seen: Sighting) => unknown)[]} */
const listeners = [];
/** @type {Page[]} */
let pages = [];
/** Since the server was last heard. A socket is known to be dead only some time after it is. @type {Sighting[]} */
let unheard = [];
/** @type {Sighting | null} */
let last = null;
/** @type {Part | null} */
let lastSent = null;
let [isSending, faults, heldUntil] = [false, 0, 0];
/** The time of the fix that the server knows to be next. @type {number | undefined} */
let announced;

/**
 * @param {() => unknown} isNeeded a trail is kept only while something in the game goes by it
 * @param {(seen: Sighting) => unknown} listener told of each fix that is kept
 */
export function followTrail(isNeeded, listener) {
  needs.push(isNeeded);
  listeners.push(listener);
}

export const isTrailWaiting = () => pages.length > 0;

/** @param {Page} page */
const nameOf = (page) => `trail ${page.stamp.at}`;

/** @param {Sighting} seen @param {number} heardAt */
function keep({ fix, at }, heardAt) {
  let page = pages[pages.length - 1];
  if (!page || page.fixes.length >= FIXES_A_PAGE || Math.abs(page.heardAt - heardAt) > MOVING_MS) {
    const [present, latest] = [stamp(), page?.stamp.at ?? 0];
    // Its time names the page, so no two may have the same.
    page = { stamp: { ...present, at: Math.max(present.at, latest + 1) }, heardAt, fixes: [] };
    pages.push(page);
    for (const oldest of pages.splice(0, pages.length - MOST_PAGES)) forget(nameOf(oldest));
  }
  page.fixes.push([
    +fix.latitude.toFixed(7),
    +fix.longitude.toFixed(7),
    +fix.accuracy.toFixed(1),
    Math.round(at),
  ]);
  remember(nameOf(page), page);
}

function note() {
  const [fix, { game }, { at }] = [currentFix(), state, stamp()];
  if (!fix || !game || game.paused || game.ended || !needs.some((isNeeded) => isNeeded())) return;
  const pause = last && metersTo(last.fix) < LEAST_STEP_METERS ? STILL_MS : MOVING_MS;
  if (last && at - last.at < pause) return;
  last = { fix, at };
  const heardAt = at - Math.max(Date.now() - (state.heardAt ?? 0), 0);
  unheard = [...unheard.filter((seen) => seen.at >= heardAt - STILL_MS), last];
  if (state.link !== "offline" && (isLinked() || at - unheard[0].at < PATIENCE_MS)) return;
  for (const seen of unheard.splice(0)) {
    keep(seen, heardAt);
    for (const listener of listeners) listener(seen);
  }
  flush();
}

/** The first fix that these parts leave for a later request. @param {Part[]} parts @returns {Part | undefined} */
function firstAfter(parts) {
  const last = parts[parts.length - 1]?.fixes.slice(-1)[0][3] ?? -Infinity;
  const page = pages.find(({ fixes }) => fixes[fixes.length - 1][3] > last);
  return page && { page, fixes: page.fixes.filter((kept) => kept[3] > last).slice(0, 1) };
}

/** @param {Part} part */
async function withAges({ page, fixes }) {
  const seconds = await secondsSince(page.stamp);
  const ageOf = (/** @type {number} */ at) => +Math.max(seconds - (at - page.stamp.at) / 1000, 0).toFixed(3);
  return {
    offlineSeconds: Math.min(ageOf(page.heardAt), 365 * 86_400),
    fixes: fixes.map(([latitude, longitude, accuracy, at]) => ({
      latitude,
      longitude,
      accuracy,
      ageSeconds: ageOf(at),
    })),
  };
}

/** The fixes up to the next thing that the player did. @returns {Promise<boolean>} whether they are settled */
async function sendSome() {
  const until = oldestWaitingAt(queue);
  const parts = pages
    .slice(0, PAGES_A_REQUEST)
    .filter((page) => Math.abs(page.heardAt - pages[0].heardAt) <= MOVING_MS)
    .map((page) => ({ page, fixes: page.fixes.filter((kept) => kept[3] <= until) }))
    .filter(({ fixes }) => fixes.length);
  if (!parts.length && announced === oldestAt()) return false;
  const all = parts.length && lastSent?.page.heardAt === parts[0].page.heardAt ? [lastSent, ...parts] : parts;
  const [aged, next] = [await Promise.all(all.map(withAges)), firstAfter(all)];
  const body = {
    fixes: aged.flatMap(({ fixes }) => fixes),
    offlineSeconds: aged[0]?.offlineSeconds,
    phoneTime: all[0]?.fixes[0][3],
    nextAgeSeconds: next && (await withAges(next)).fixes[0].ageSeconds,
  };
  // It needs no key: the server counts no moment twice.
  const answer = await sendQueued("trail", body, undefined, TIMEOUT_MS);
  if (!answer) return false;
  if (
    !answer.ok &&
    (answer.code === SERVER_FAULT || answer.waits || PASSING_STATUSES.includes(answer.status ?? 0))
  ) {
    if (answer.code === SERVER_FAULT) faults++;
    if (answer.waits || faults >= MOST_FAULTS) heldUntil = performance.now() + ASK_AGAIN_MS;
    return false;
  }
  const skipped = answer.ok ? Object.keys(answer.body.skipped) : [answer.code];
  update({ trailSkipped: [...new Set([...(state.trailSkipped ?? []), ...skipped])] });
  for (const { page, fixes } of parts) {
    page.fixes.splice(0, fixes.length);
    if (page.fixes.length) remember(nameOf(page), page);
    else forget(nameOf(page));
    lastSent = { page, fixes: fixes.slice(-OVERLAP) };
  }
  [pages, faults, announced] = [pages.filter((page) => page.fixes.length), 0, next?.fixes[0][3]];
  return true;
}

async function sendAll() {
  if (isSending || !pages.length || !isLinked() || performance.now() < heldUntil) return;
  isSending = true;
  try {
    while (pages.length && (await sendSome())) flush();
  } finally {
    isSending = false;
  }
  if (!pages.length) poll();
}

const oldestAt = () => (faults >= MOST_FAULTS ? Infinity : (pages[0]?.fixes[0]?.[3] ?? Infinity));

/** @type {import("../outbox.js").Queue} */
const queue = {
  oldestAt,
  // What was done before a fix waits until the server knows of that fix, or a wait in a base would run past it.
  holdsOlder: (at) => oldestAt() < at || (oldestAt() < Infinity && announced !== oldestAt()),
  waiting() {
    if (!pages.length) return null;
    const minutes = Math.max(Math.round((stamp().at - pages[0].fixes[0][3]) / 60_000), 1);
    const line = fill(gettext("Where you have been in the last %(minutes)s min"), { minutes });
    return faults >= MOST_FAULTS ? `${line}: ${setAsideText()}` : line;
  },
};

/** Before the outbox starts, so that nothing overtakes what is stored here. */
export function startTrail() {
  pages = namesWith("trail ")
    .map(recall)
    .filter((page) => page?.fixes?.length);
  pages.sort((one, other) => one.stamp.at - other.stamp.at);
  addQueue(queue);
  watch(["fix"], note);
  setInterval(note, 1000);
  watch(["game"], () => void (heldUntil = 0));
  watch(["link", "game", "outbox", "queued"], sendAll);
  setInterval(sendAll, RETRY_MS);
}
