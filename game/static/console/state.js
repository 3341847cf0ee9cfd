// What the console knows, kept true over its socket.
import { LiveSocket } from "../world/live-socket.js";
import { fetchApi, slug } from "./api.js";

/**
 * @typedef {CommonFields & Record<string, any>} Row
 *
 * @typedef {object} CommonFields
 * @property {string} kind
 * @property {string} id
 * @property {string} name
 * @property {string} state
 * @property {L.LatLngTuple | null} place
 * @property {L.LatLngTuple} [origin]
 * @property {number} [radius]
 * @property {number | null} [timerAt]
 * @property {number | null} [startsAt]
 * @property {number | null} [seenAt]
 * @property {number} [accuracy]
 *
 * @typedef {{number: number, at: number, what: string, label: string, by: string, key: string, to: string | null, playerId: string | null}} Happening
 * @typedef {{hint: string, onPick: (place: L.LatLng) => void}} Question
 * @typedef {{id: string, name: string, kind: string}} Item
 */

const FEED_LENGTH = 100;

/** @type {{name: string, listener: (details: any) => unknown}[]} */
const listeners = [];

/** Tells of "rows" (with the keys that changed), "feed", "status", "select", "filter" and "show". */
export const changes = {
  /** @param {string} name @param {(details: any) => unknown} listener */
  on(name, listener) {
    listeners.push({ name, listener });
    return changes;
  },
  /** @param {string} name @param {object} [details] */
  fire(name, details) {
    for (const one of listeners) if (one.name === name) one.listener(details);
    return changes;
  },
};

/** The other crew pages know only what their bar shows. */
export const isConsole = document.body.classList.contains("console");

export const store = {
  /** @type {Map<string, Row>} by "kind:id" */
  rows: new Map(),
  /** @type {Happening[]} */
  feed: [],
  /** @type {{pausedAt: number | null, endedAt: number | null, startsAt: number | null, endsAt: number | null, timeZone: string, map: import("../world/field-map.js").Field, items: Item[], [field: string]: any} | null} */
  game: null,
  /** @type {{stalled: boolean, overdueSeconds: number, lowDiskMegabytes: number | null, backedUpAt: number | null, backupProblem: "failed" | "second-disk" | "overdue" | null} | null} */
  health: null,
  live: true,
  signedOut: false,
  /** @type {string | null} */
  selected: null,
  /** @type {Question | null} while the next click on the map is an answer */
  picking: null,
};

let clockOffset = 0;

export const serverNow = () => Date.now() + clockOffset;

/** What countdowns count from: it stands still in a pause and after the end. */
export const timerNow = () => store.game?.pausedAt ?? store.game?.endedAt ?? serverNow();

/** In the game's zone. @param {number | string} moment */
export const timeOfDay = (moment) =>
  new Date(moment).toLocaleTimeString(undefined, {
    timeStyle: "short",
    hourCycle: "h23",
    timeZone: store.game?.timeZone,
  });

/** @param {string} key */
export const kindOf = (key) => key.split(":")[0];

/** @param {string | null} key */
export function select(key) {
  store.selected = key && store.rows.has(key) ? key : null;
  changes.fire("select");
}

/** Brings a row, or the element with that id, into view on the console. @param {string} key */
export function showOnConsole(key) {
  if (isConsole) changes.fire("show", { key });
  else location.assign(`/admin/?_game=${slug}#show=${key}`);
}

/** @param {Question | null} question */
export function pickOnMap(question) {
  store.picking = question;
  changes.fire("status");
}

/** @param {any} message */
function apply({ type, now, rows, events, game, health }) {
  if (type === "ping") return;
  const keys = new Set(Object.keys(rows));
  if (type === "snapshot") {
    for (const key of store.rows.keys()) keys.add(key);
    Object.assign(store, { game, feed: [] });
  }
  for (const key of keys) {
    if (rows[key]) store.rows.set(key, { ...rows[key], kind: kindOf(key) });
    else store.rows.delete(key);
  }
  clockOffset = now - Date.now();
  Object.assign(store, {
    live: true,
    signedOut: false,
    health: health ?? store.health,
    feed: [...store.feed, ...events].slice(-FEED_LENGTH),
  });
  changes.fire("rows", { keys }).fire("status");
  if (events.length) changes.fire("feed");
}

/** A refused socket does not say why, so the API is asked. */
async function checkSignIn() {
  const answer = await fetchApi("game");
  if (!answer || store.live) return;
  store.signedOut = answer.status === 401 || (isConsole && answer.status === 403);
  changes.fire("status");
}

export function connect() {
  new LiveSocket(`/ws/console/?game=${slug}${isConsole ? "" : "&only=bar"}`, {
    onMessage: apply,
    onLost: () => {
      store.live = false;
      checkSignIn();
      changes.fire("status");
    },
  }).connect();
}
