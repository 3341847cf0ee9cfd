// All that the PDA knows.
import { byId } from "../world/dom.js";
import { createStore } from "../world/store.js";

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
  queued: [],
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

export const { watch, update } = createStore(state);

/** Names what the phone remembers of play, so that a reset starts it afresh. @param {string} name */
export const sinceReset = (name) => [name, state.game?.resetAt].filter(Boolean).join(" since ");
