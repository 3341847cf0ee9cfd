// What the dots mean, for the kinds of thing that this game has.
import { h } from "../world/dom.js";
import { kinds } from "./registry.js";
import { state } from "./state.js";
import { allTeams } from "./teams.js";

/** @param {{color: string, hollow?: boolean}} look @param {string} label */
function line({ color, hollow }, label) {
  const dot = h("i", { class: "key" });
  Object.assign(dot.style, { color, background: hollow ? "none" : color });
  return h("li", {}, dot, label);
}

/** States that look alike share a line. @param {string} name */
function linesOf(name) {
  const kind = kinds.get(name);
  if (!kind) return [];
  const [first] = Object.values(kind.layers);
  const states = Object.entries(kind.states ?? {}).map(([key, look]) => ({
    ...(look.layer ? kind.layers[look.layer] : first),
    label: kind.stateLabels[key] ?? key,
    ...look,
  }));
  if (name === "player")
    states.push(
      { ...first, label: gettext("Online") },
      { ...first, label: gettext("Silent for two minutes"), hollow: true },
    );
  /** @type {Map<string, typeof states>} */
  const alike = new Map();
  for (const look of states.length ? states : Object.values(kind.layers)) {
    const key = `${look.color} ${Boolean(look.hollow)}`;
    alike.set(key, [...(alike.get(key) ?? []), look]);
  }
  return [
    h("li", {}, h("b", {}, kind.label)),
    ...[...alike.values()].map((looks) => line(looks[0], looks.map(({ label }) => label).join(", "))),
    ...(kind.isRinged ? [line({ color: "#fff", hollow: true }, gettext("White edge: needs a look"))] : []),
  ];
}

function teamLines() {
  if (!allTeams().length) return [];
  return [
    h("li", {}, h("b", {}, gettext("Teams"))),
    ...allTeams().map((team) => line(team, team.name)),
    h("li", {}, gettext("An edge in its colour: only for that team")),
  ];
}

/** @param {L.Map} map */
export function addLegend(map) {
  const list = h("ul");
  const ontoggle = () => {
    const present = new Set([...state.rows.values()].filter((row) => row.place).map((row) => row.kind)).add(
      "player",
    );
    list.replaceChildren(
      ...[...kinds.keys()].filter((name) => present.has(name)).flatMap(linesOf),
      ...teamLines(),
    );
  };
  const legend = h("details", { id: "legend", ontoggle }, h("summary", {}, gettext("Legend")), list);
  L.DomEvent.disableClickPropagation(legend).disableScrollPropagation(legend);
  const control = new L.Control({ position: "bottomright" });
  control.onAdd = () => legend;
  control.addTo(map);
}
