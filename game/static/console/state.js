// What the console knows, kept true over its socket.
import { LiveSocket } from "../world/live-socket.js";
import { createStore } from "../world/store.js";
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
 * @property {string | null} [color] in place of its state's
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

/** The other crew pages know only what their bar shows. */
export const isConsole = document.body.classList.contains("console");

export const state = {
  /** @type {Map<string, Row>} by "kind:id" */
  rows: new Map(),
  /** @type {Happening[]} */
  feed: [],
  /** @type {{pausedAt: number | null, endedAt: number | null, startsAt: number | null, endsAt: number | null, timeZone: string, map: import("../world/field-map.js").Field, items: Item[], [field: string]: any} | null} */
  game: null,
  /** @type {{stalled: boolean, overdueSeconds: number, lowDiskMegabytes: number | null, certificateEndsTooSoon: boolean, backedUpAt: number | null, backupProblem: "failed" | "second-disk" | "overdue" | "no-key" | null} | null} */
  health: null,
  live: true,
  signedOut: false,
  /** @type {string | null} */
  selected: null,
  /** @type {Question | null} while the next click on the map is an answer */
  picking: null,
  /** When the server was last heard, by its clock. */
  heardAt: 0,
  /** The id of the one team that the map and the search show, "none", or "" for all. */
  teamFilter: "",
  /** @type {string | null} a row's key or an element's id, until it has been brought into view */
  toShow: null,
  /** @type {L.LatLngTuple | null} where the map was last sent */
  centre: null,
};

export const { watch, onChange, update } = createStore(state);

let clockOffset = 0;

export const serverNow = () => Date.now() + clockOffset;

/** What countdowns count from: it stands still in a pause and after the end. */
export const timerNow = () => state.game?.pausedAt ?? state.game?.endedAt ?? serverNow();

/** In the game's zone. @param {number | string} moment */
export const timeOfDay = (moment) =>
  new Date(moment).toLocaleTimeString(undefined, {
    timeStyle: "short",
    hourCycle: "h23",
    timeZone: state.game?.timeZone,
  });

/** @param {string} key */
export const kindOf = (key) => key.split(":")[0];

/** Opens a row's card. It also ends a question to the map. @param {string | null} key */
export const select = (key) =>
  update({ selected: key && state.rows.has(key) ? key : null, picking: null }, { force: true });

/** Selects a row, and centres the map on it. @param {string} key */
export function goTo(key) {
  select(key);
  update({ centre: state.rows.get(key)?.place ?? null }, { force: true });
}

/** Brings a row, or the element with that id, into view on the console. @param {string} key */
export function showOnConsole(key) {
  if (isConsole) update({ toShow: key });
  else location.assign(`/admin/?_game=${slug}#show=${key}`);
}

/** @param {Question | null} question */
export const pickOnMap = (question) => update({ picking: question }, { force: true });

/** For a row whose dot or card depends on more than its own fields. @param {string} key */
export function redraw(key) {
  const row = state.rows.get(key);
  // Views know a changed row by its being a new object.
  if (row) update({ rows: state.rows.set(key, { ...row }) });
}

/** @param {any} message */
function apply({ type, now, rows, events, game, health }) {
  if (type === "ping") return;
  const keys = new Set(Object.keys(rows));
  if (type === "snapshot") {
    for (const key of state.rows.keys()) keys.add(key);
    update({ game, feed: [] });
  }
  for (const key of keys) {
    if (rows[key]) state.rows.set(key, { ...rows[key], kind: kindOf(key) });
    else state.rows.delete(key);
  }
  clockOffset = now - Date.now();
  update({
    rows: state.rows,
    heardAt: now,
    live: true,
    signedOut: false,
    health: health ?? state.health,
    feed: [...state.feed, ...events].slice(-FEED_LENGTH),
  });
}

/** A refused socket does not say why, so the API is asked. */
async function checkSignIn() {
  const answer = await fetchApi("game");
  if (!answer || state.live) return;
  update({ signedOut: answer.status === 401 || (isConsole && answer.status === 403) });
}

export function connect() {
  new LiveSocket(`/ws/console/?game=${slug}${isConsole ? "" : "&only=bar"}`, {
    onMessage: apply,
    onLost: () => {
      update({ live: false });
      checkSignIn();
    },
  }).connect();
}
