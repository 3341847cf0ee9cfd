// What the player does waits here until the server has judged it, and goes out in order.
import { fill } from "../world/dom.js";
import { newKey, withRetries } from "../world/http.js";
import { secondsSince, stamp } from "./clock/steady-clock.js";
import { SERVER_FAULT, send, sendQueued } from "./connection/api.js";
import { poll } from "./connection/link.js";
import { amend, entries, put, remove, startStore } from "./outbox/entries.js";
import { MOST_FAULTS, setAsideText } from "./outbox/faults.js";
import { addOutcome } from "./outbox/outcomes.js";
import { showLoss, showNews, showNotice, showRefusal } from "./screen/notices.js";
import { state, update, watch } from "./state.js";

/**
 * @typedef {import("./types").Answer} Answer
 * @typedef {import("./types").Entry} Entry
 * @typedef {object} Kind
 * @property {(body: any, entry: Entry) => string} outcome what to tell the player when the server has agreed
 * @property {(message: string) => string} [refusal] what to tell them instead of the server's refusal
 * @property {boolean} [urgent] waits behind no other kind, and is tried even when the link seems down
 * @property {boolean} [quiet] has its own way to show that it waits
 * @typedef {object} Queue what waits outside the outbox, and goes out in order with it
 * @property {(at: number) => boolean} holdsOlder whether something stamped before that moment has yet to go out
 * @property {() => string | null} waiting a translated line for the outbox's view, while anything waits
 * @property {() => number} [oldestAt] the `stamp.at` of what goes out next, or Infinity. `oldestWaitingAt` reads it
 */

const RETRY_MS = 3000;
// For the server's time. After an outage that question queues behind everyone's trails, and a call must not.
const URGENT_PATIENCE_MS = 1000;
// In case the PDA misses the resume or the free slot.
const ASK_AGAIN_MS = 60_000;
// These say nothing of the entry itself.
const PASSING_STATUSES = [401, 403, 408, 429];
// While an entry is held with one of these codes, those behind it go first.
const STEPS_ASIDE = ["INVENTORY_FULL", "DEATH_UNREPORTED", "WOUND_UNREPORTED", SERVER_FAULT];

/** @type {Map<string, Kind>} */
const kinds = new Map();
/** @type {Set<string>} */
const busyLanes = new Set();
/** @type {Map<string, {until: number, code: string, circumstances: string}>} By the entry's key. */
const holds = new Map();

/** @param {string} name @param {Kind} kind */
export const addEntryKind = (name, kind) => void kinds.set(name, kind);

/** Watch `state.outbox` for changes. @param {string} kind */
export const waiting = (kind) => entries().filter((entry) => entry.kind === kind);

/** For an entry that a newer one outdates. It may have arrived all the same. @param {Entry} entry */
export const withdraw = (entry) => remove(entry);

/** @param {Entry} entry */
const laneOf = (entry) => (kinds.get(entry.kind)?.urgent ? entry.kind : "");

/** When this changes, a refusal with that code is worth another try. @param {string} code */
function circumstances(code) {
  const { game, inventory } = state;
  if (code === "INVENTORY_FULL") return String([inventory.map(({ id }) => id), game?.inventorySlots]);
  if (code === "WOUND_UNREPORTED") return JSON.stringify(state.player?.woundedTeammates ?? []);
  return code === "RATE_LIMITED" ? "" : String([game?.paused, game?.ended]);
}

/** @param {Entry} entry */
function holdOn(entry) {
  const held = holds.get(entry.key);
  return held && performance.now() < held.until && held.circumstances === circumstances(held.code)
    ? held
    : null;
}

/** @type {Queue[]} */
const queues = [];

/** It calls `flush` whenever it has grown or shrunk. @param {Queue} queue */
export const addQueue = (queue) => void queues.push(queue);

/** @param {Entry} entry @param {string} lane */
const isInLine = (entry, lane) =>
  kinds.has(entry.kind) && laneOf(entry) === lane && !STEPS_ASIDE.includes(holdOn(entry)?.code ?? "");

/** The `stamp.at` of the first thing that has yet to go out, or Infinity. @param {Queue} [asker] is left out */
export function oldestWaitingAt(asker) {
  const others = queues.filter((queue) => queue !== asker).map((queue) => queue.oldestAt?.() ?? Infinity);
  return Math.min(entries().find((entry) => isInLine(entry, ""))?.stamp.at ?? Infinity, ...others);
}

/** Whether something done before that moment has yet to go out. @param {number} at @param {Queue} asker */
export const holdsOlder = (at, asker) =>
  oldestWaitingAt(asker) < at || queues.some((queue) => queue !== asker && queue.holdsOlder(at));

/** @param {string} lane @returns {Entry | undefined} */
function nextIn(lane) {
  if (!lane && state.link === "offline") return undefined;
  const next = entries().find((entry) => isInLine(entry, lane));
  if (!next || holdOn(next)) return undefined;
  return lane || !queues.some((queue) => queue.holdsOlder(next.stamp.at)) ? next : undefined;
}

/** @param {Entry} entry @param {Answer} answer */
function settle(entry, answer) {
  const kind = kinds.get(entry.kind);
  holds.delete(entry.key);
  remove(entry);
  const text = answer.ok ? kind?.outcome(answer.body, entry) : (kind?.refusal ?? String)(answer.message);
  if (!text) return;
  if (!entry.isLate) return answer.ok ? showNotice(text) : showRefusal(text);
  addOutcome({ key: entry.key, label: entry.label, ok: answer.ok, text });
  if (!answer.ok) showRefusal(`${entry.label}: ${text}`);
  // The list has them all; a notice for each of fifty would take minutes.
  else if (!nextIn(laneOf(entry))) showNews(text);
}

/** @param {Entry} entry @param {string} code @param {number} milliseconds */
const hold = (entry, code, milliseconds) =>
  holds.set(entry.key, { until: performance.now() + milliseconds, code, circumstances: circumstances(code) });

/** @param {Entry} entry */
function countFault(entry) {
  const [faults, kind] = [(entry.faults ?? 0) + 1, kinds.get(entry.kind)];
  const isSetAside = faults >= MOST_FAULTS;
  amend(entry, { isLate: true, faults, reason: isSetAside ? setAsideText() : "" });
  if (isSetAside) hold(entry, SERVER_FAULT, kind?.urgent ? RETRY_MS : ASK_AGAIN_MS);
  if (faults === MOST_FAULTS && !kind?.quiet) showLoss(`${entry.label}\n${setAsideText()}`);
}

/** @param {Entry} entry @returns {Promise<Answer | null>} null if it still waits */
async function deliver(entry) {
  const patience = laneOf(entry) ? URGENT_PATIENCE_MS : undefined;
  const tryOnce = async () => {
    const ageSeconds = entry.isLate ? await secondsSince(entry.stamp, patience) : 0;
    return (entry.isLate ? sendQueued : send)(entry.route, { ...entry.body, ageSeconds }, entry.key);
  };
  const answer = await (entry.isLate ? tryOnce() : withRetries(tryOnce));
  if (answer && !answer.ok && answer.code === SERVER_FAULT) {
    countFault(entry);
    return null;
  }
  if (answer && (answer.ok || !(answer.waits || PASSING_STATUSES.includes(answer.status ?? 0)))) {
    settle(entry, answer);
    return answer;
  }
  if (answer) {
    const pause = answer.waits ? ASK_AGAIN_MS : (answer.retryAfter ?? 0) * 1000 || RETRY_MS;
    hold(entry, answer.code, pause);
  }
  amend(entry, { isLate: true, reason: answer?.message ?? "" });
  return null;
}

/** @param {string} lane */
async function drain(lane) {
  if (busyLanes.has(lane)) return;
  busyLanes.add(lane);
  let hasNews = false;
  try {
    for (let entry = nextIn(lane); entry; entry = nextIn(lane)) {
      if (await deliver({ ...entry, isLate: true })) hasNews = true;
      else if (!holdOn(entry)) break;
    }
  } finally {
    busyLanes.delete(lane);
  }
  if (hasNews) poll();
}

export function flush() {
  update({ queued: queues.flatMap((queue) => queue.waiting() ?? []) });
  for (const lane of new Set(entries().map(laneOf))) drain(lane);
}

/** @param {Entry} entry */
function sayThatItWaits({ key, kind, label }) {
  if (kinds.get(kind)?.quiet) return;
  const reason = entries().find((entry) => entry.key === key)?.reason;
  const text = fill(gettext("%(label)s: waits in your outbox. It does not count yet."), { label });
  showNotice([reason, text].filter(Boolean).join("\n"), "waits");
}

/**
 * Stores it, sends it when its turn comes, and tells the player how it stands.
 * @param {{kind: string, route: string, body?: object, label: string, id?: string}} action
 * @returns {Promise<Answer | null>} null if it waits
 */
export async function submit({ kind, route, body = {}, label, id }) {
  const all = entries();
  const twin = all.find(
    (one) =>
      (id !== undefined && one.kind === kind && one.id === id) ||
      (one.route === route && JSON.stringify(one.body) === JSON.stringify(body)),
  );
  if (twin) {
    if (twin.isLate) sayThatItWaits(twin);
    return null;
  }
  const number = (all[all.length - 1]?.number ?? 0) + 1;
  /** @type {Entry} */
  const entry = { kind, route, body, label, id, number, key: newKey(), stamp: stamp(), isLate: false };
  const lane = laneOf(entry);
  put(entry);
  let answer = null;
  if (busyLanes.has(lane) || nextIn(lane)?.key !== entry.key) amend(entry, { isLate: true });
  else {
    busyLanes.add(lane);
    answer = await deliver(entry).finally(() => busyLanes.delete(lane));
  }
  if (!answer) sayThatItWaits(entry);
  else if (!lane) poll();
  if (nextIn(lane)?.key !== entry.key) drain(lane);
  return answer;
}

export function startOutbox() {
  startStore();
  watch(["link", "game", "inventory", "player"], flush);
  addEventListener("online", () => {
    if (entries().length) poll();
    flush();
  });
  setInterval(flush, RETRY_MS);
}
