// How each kind of row is coloured and put into words.
import { clockText } from "../world/clock.js";
import { fill } from "../world/dom.js";
import { kindOfRow, partsOf } from "./registry.js";
import { serverNow, timerNow } from "./state.js";
import { teamsOf } from "./teams.js";

/** @typedef {import("./state.js").Row} Row */

export const SILENT_MS = 120_000;

/** @param {Row} row */
export function lookOf(row) {
  const { layers, states, stateLabels, noun, isRinged, look } = kindOfRow(row);
  const ofState = states?.[row.state];
  const layer = ofState?.layer ?? Object.keys(layers)[0];
  const label = ofState?.label ?? stateLabels[row.state] ?? (row.state || noun);
  const silent = row.seenAt ? serverNow() - row.seenAt > SILENT_MS : false;
  const teams = teamsOf(row);
  const teamColor = teams.length === 1 ? teams[0].color : null;
  return {
    ...layers[layer],
    ...ofState,
    ...(row.color && { color: row.color }),
    ...(teamColor && row.kind === "player" && { color: teamColor }),
    // A thing's own colour tells its state, so its team's goes round it.
    edge: row.kind === "player" ? null : teamColor,
    layer,
    label,
    ringed: isRinged?.(row),
    ...(silent && { hollow: true }),
    ...look?.(row),
    ...Object.assign({}, ...partsOf(row).map((part) => part.look?.(row))),
  };
}

/**
 * The countdown, or the age of a player's last fix.
 * @param {Row} row
 */
export function timeText(row) {
  if (row.seenAt)
    return fill(gettext("%(time)s ago"), { time: clockText((serverNow() - row.seenAt) / 1000) });
  if (row.startsAt) return clockText((row.startsAt - serverNow()) / 1000);
  return row.timerAt ? clockText((row.timerAt - timerNow()) / 1000) : "";
}
