// The crew on the console's map, and who of them is nearest to a place.
import { pageData } from "../world/dom.js";
import { SILENT_MS, timeText } from "./looks.js";
import { addKind, caller, editLink } from "./registry.js";
import { serverNow, state, watch } from "./state.js";

/** @typedef {import("./state.js").Row} Row */

const MOST_NEAREST = 3;
const METERS_A_DEGREE = 111_195;

/** @param {number} meters */
const distanceText = (meters) =>
  meters < 1000 ? `${Math.round(meters)} m` : `${(meters / 1000).toFixed(1)} km`;

/** Flat, which is exact enough across a field. @param {L.LatLngTuple} from @param {L.LatLngTuple} to */
const metersBetween = (from, to) =>
  METERS_A_DEGREE * Math.hypot(to[0] - from[0], (to[1] - from[1]) * Math.cos((from[0] * Math.PI) / 180));

/** Those who share a position, nearest first. Whoever has gone silent comes last. @param {L.LatLngTuple} place */
export function crewByDistance(place) {
  const isSilent = (/** @type {Row} */ row) => Number(serverNow() - (row.seenAt ?? 0) > SILENT_MS);
  return [...state.rows.values()]
    .flatMap((row) =>
      row.kind === "crew" && row.place ? [{ row, meters: metersBetween(place, row.place) }] : [],
    )
    .sort((a, b) => isSilent(a.row) - isSilent(b.row) || a.meters - b.meters);
}

/** Each with its distance and the age of its fix. @param {L.LatLngTuple} place */
export const nearestCrew = (place) =>
  crewByDistance(place)
    .slice(0, MOST_NEAREST)
    .map(({ row, meters }) => `${row.name} ${distanceText(meters)} (${timeText(row)})`);

export function addCrew() {
  addKind("crew", {
    label: gettext("Crew"),
    color: "#ffffff",
    adminUrl: "/admin/world/crewmember/",
    stateLabels: pageData("role-labels"),
    card: (row) => ({
      facts: [row.place ? `${row.place.join(", ")} (±${row.accuracy} m)` : gettext("Shares no position")],
      actions: [editLink(row)],
    }),
  });
  watch(["rows"], () => {
    // The page was made for another role, and offers what that one may do.
    const own = state.rows.get(`crew:${caller.memberId}`);
    if (own && own.state !== caller.role) location.reload();
  });
}
