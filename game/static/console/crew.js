// The crew on the console's map, and who of them is nearest to a place.
import { pageData } from "../world/dom.js";
import { SILENT_MS, timeText } from "./looks.js";
import { addKind, caller, editLink } from "./registry.js";
import { changes, serverNow, store } from "./store.js";

/** @typedef {import("./store.js").Row} Row */

const MOST_NEAREST = 3;

/** @param {number} meters */
const distanceText = (meters) =>
  meters < 1000 ? `${Math.round(meters)} m` : `${(meters / 1000).toFixed(1)} km`;

/**
 * Those who share a position, each with its distance and age. Whoever has gone silent comes last.
 * @param {L.LatLngTuple} place
 */
export function nearestCrew(place) {
  const isSilent = (/** @type {Row} */ row) => Number(serverNow() - (row.seenAt ?? 0) > SILENT_MS);
  return [...store.rows.values()]
    .flatMap((row) =>
      row.kind === "crew" && row.place ? [{ row, meters: L.latLng(place).distanceTo(row.place) }] : [],
    )
    .sort((a, b) => isSilent(a.row) - isSilent(b.row) || a.meters - b.meters)
    .slice(0, MOST_NEAREST)
    .map(({ row, meters }) => `${row.name} ${distanceText(meters)} (${timeText(row)})`);
}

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
  changes.on("rows", () => {
    // The page was made for another role, and offers what that one may do.
    const own = store.rows.get(`crew:${caller.memberId}`);
    if (own && own.state !== caller.role) location.reload();
  });
}
