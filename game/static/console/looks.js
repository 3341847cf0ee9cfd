// How each kind of row is coloured and put into words.
import { clockText } from "../world/clock.js";
import { fill } from "../world/dom.js";
import { serverNow, store } from "./store.js";

/** @typedef {import("./store.js").Row} Row */

const SILENT_MS = 120_000;

/** @type {Record<string, {label: string, color: string, hollow?: boolean, off?: boolean}>} */
export const LAYERS = {
  lying: { label: gettext("Artifacts"), color: "#5be38a" },
  upcoming: { label: gettext("Upcoming positions"), color: "#5be38a", hollow: true },
  finished: { label: gettext("Extracted and expired"), color: "#9aa59c", hollow: true, off: true },
  npc: { label: gettext("NPCs"), color: "#ff6b5e" },
  room: { label: gettext("Rooms"), color: "#d3a4ff" },
  player: { label: gettext("Players"), color: "#6cc7ff" },
};

/** @type {Record<string, {layer: string, label: string, color?: string, hollow?: boolean}>} */
const STATES = {
  hidden: { layer: "lying", label: gettext("On the field") },
  extracting: { layer: "lying", label: gettext("Extracting"), color: "#ffd23f" },
  respawning: { layer: "upcoming", label: gettext("Respawning") },
  scheduled: { layer: "upcoming", label: gettext("Scheduled") },
  pooled: { layer: "upcoming", label: gettext("Waiting in its pool"), color: "#9aa59c" },
  extracted: { layer: "finished", label: gettext("Extracted") },
  expired: { layer: "finished", label: gettext("Expired") },
  Alive: { layer: "npc", label: gettext("Alive") },
  WaitingToSpawn: { layer: "npc", label: gettext("Waiting"), hollow: true },
  disabled: { layer: "npc", label: gettext("Disabled"), color: "#9aa59c", hollow: true },
  room: { layer: "room", label: gettext("Room") },
  player: { layer: "player", label: gettext("Player") },
};

/** @param {Row} row */
export function lookOf(row) {
  const state = STATES[row.state];
  const silent = row.seenAt ? serverNow() - row.seenAt > SILENT_MS : false;
  return { ...LAYERS[state.layer], ...state, ...(silent && { hollow: true }) };
}

/**
 * The countdown, or the age of a player's last fix.
 * @param {Row} row
 */
export function timeText(row) {
  if (row.seenAt)
    return fill(gettext("%(time)s ago"), { time: clockText((serverNow() - row.seenAt) / 1000) });
  if (row.startsAt) return clockText((row.startsAt - serverNow()) / 1000);
  return row.timerAt ? clockText((row.timerAt - (store.game?.pausedAt ?? serverNow())) / 1000) : "";
}
