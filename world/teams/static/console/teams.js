// Which teams a row belongs to, and the console's choice of one team to look at.
import { byId, h } from "../world/dom.js";
import { onChange, state, update } from "./state.js";

/**
 * @typedef {import("./state.js").Row} Row
 * @typedef {{id: string, name: string, color: string}} Team
 */

const NO_TEAM = "none";

const filter = h("select", { id: "team-filter", "aria-label": gettext("Team"), hidden: true });
let offered = "";

/** @returns {Team[]} */
export const allTeams = () => state.game?.teams ?? [];

/** A player's team, or those that a thing is limited to. @param {Row} row */
export const teamsOf = (row) => allTeams().filter(({ id }) => row.teamId === id || row.teamIds?.includes(id));

/** The chosen team's players, and the things that they can see. @param {Row} row */
export function passesFilter(row) {
  if (!state.teamFilter) return true;
  if (row.kind === "player") return (row.teamId ?? NO_TEAM) === state.teamFilter;
  return !row.teamIds?.length || row.teamIds.includes(state.teamFilter);
}

function offerTeams() {
  if (offered === (offered = JSON.stringify(allTeams()))) return;
  const chosen = filter.value;
  const choices = [{ id: "", name: gettext("All teams") }, ...allTeams()];
  if (allTeams().length) choices.push({ id: NO_TEAM, name: gettext("No team") });
  filter.replaceChildren(...choices.map(({ id, name }) => h("option", { value: id }, name)));
  filter.value = choices.some(({ id }) => id === chosen) ? chosen : "";
  filter.hidden = !allTeams().length;
  // Forced, so that what was typed into the search before the first snapshot is looked up now.
  update({ teamFilter: filter.value }, { force: true });
}

export function startTeamFilter() {
  byId("search").before(filter);
  filter.addEventListener("change", () => update({ teamFilter: filter.value }));
  onChange(["game"], offerTeams);
}
