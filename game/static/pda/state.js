// All that the PDA knows. Views subscribe to the parts that they draw.
import { byId } from "../world/dom.js";

/** @typedef {import("./types").State} State */

export const playerId = byId("pda").dataset.player ?? "";

/** @type {State} */
export const state = {
  game: null,
  player: null,
  inventory: [],
  quests: [],
  markers: new Map(),
  gameTag: null,
  view: null,
  counts: {},
  teammates: [],
  messages: [],
  inbox: [],
  outbox: [],
  outcomes: [],
  signal: 0,
  link: "connecting",
  gps: "searching",
  fix: null,
  heardAt: null,
  night: false,
  sound: false,
  vibration: true,
};

/** @type {{parts: string[], listener: () => void}[]} */
const subscriptions = [];
/** @type {Set<string>} */
let changed = new Set();

/**
 * Calls the listener now, and after any of the parts changes.
 * @param {string[]} parts
 * @param {() => void} listener
 */
export function watch(parts, listener) {
  subscriptions.push({ parts, listener });
  listener();
}

/**
 * Listeners run once for all that changes together.
 * @param {Partial<State>} parts
 */
export function update(parts) {
  if (!changed.size) queueMicrotask(notify);
  for (const [name, value] of Object.entries(parts)) {
    // Redrawing what is the same would pull a button from under the player's finger.
    if (value instanceof Map || JSON.stringify(value) !== JSON.stringify(Reflect.get(state, name)))
      changed.add(name);
  }
  Object.assign(state, parts);
}

function notify() {
  const parts = changed;
  changed = new Set();
  for (const subscription of subscriptions) {
    if (subscription.parts.some((part) => parts.has(part))) subscription.listener();
  }
}

/** Names what the phone remembers of play, so that a reset starts it afresh. @param {string} name */
export const sinceReset = (name) => [name, state.game?.resetAt].filter(Boolean).join(" since ");
