// Hazards on the console's map, and who has what dose.
import {
  addKind,
  button,
  byId,
  command,
  editLink,
  fill,
  goTo,
  h,
  onChange,
  read,
  remove,
  state,
} from "../console/toolkit.js";

// A dose leaves no event, so the console asks.
const POLL_MS = 3000;
const MOST_LISTED = 20;

const layers = {
  anomaly: { label: gettext("Anomalies"), color: "#e879f9", radius: 4 },
  shelter: { label: gettext("Shelters"), color: "#8ea6ff", radius: 4 },
  base: { label: gettext("Bases"), color: "#5be38a", radius: 4 },
};
const names = { anomaly: gettext("Anomaly"), shelter: gettext("Shelter"), base: gettext("Base") };
const states = Object.entries(names).flatMap(([layer, label]) => [
  [layer, { layer, label }],
  [`hidden-${layer}`, { layer, label: fill(gettext("%(kind)s, hidden"), { kind: label }), hollow: true }],
]);

/** @param {import("../console/toolkit.js").Row} hazard */
function effect({ hazardKind, dosePerMinute, waitSeconds }) {
  if (hazardKind === "anomaly") return fill(gettext("Dose: %(dose)s a minute"), { dose: dosePerMinute });
  if (hazardKind === "shelter") return gettext("Protects from emissions");
  return fill(gettext("The dead return after %(seconds)s s here"), { seconds: waitSeconds });
}

addKind("hazard", {
  layers,
  states: Object.fromEntries(states),
  card: (hazard) => ({
    facts: [hazard.hazardKind === "anomaly" && hazard.anomalyType, effect(hazard)],
    actions: [
      editLink(hazard),
      command("own", gettext("Remove"), () => remove(hazard, `hazards/${hazard.id}`), "danger"),
    ],
  }),
});

const list = h("ul", { class: "rows" });
const more = h("p", { class: "quiet" });
const section = h("section", { id: "doses", hidden: true }, h("h2", {}, gettext("Doses")), list, more);
let [listed, isAsking] = ["", false];

/** @param {{items: {playerId: string, name: string, dose: number}[], count: number}} page */
function show({ items, count }) {
  // The buttons stay unless the order changes, so that a press is not lost.
  const order = JSON.stringify(items.map(({ playerId, name }) => [playerId, name]));
  const rowOf = (/** @type {typeof items[0]} */ { playerId, name }) =>
    h(
      "li",
      {},
      button(name, () => goTo(`player:${playerId}`)),
      h("b"),
    );
  if (order !== listed) list.replaceChildren(...items.map(rowOf));
  listed = order;
  list.querySelectorAll("b").forEach((dose, index) => (dose.textContent = `${items[index].dose} / 100`));
  more.textContent =
    count > items.length ? fill(gettext("and %(count)s more"), { count: count - items.length }) : "";
  section.hidden = !count;
}

async function refresh() {
  const isUsed = !section.hidden || [...state.rows.values()].some((row) => row.hazardKind === "anomaly");
  if (!isUsed || isAsking || !state.live) return;
  isAsking = true;
  const page = await read(`doses?limit=${MOST_LISTED}`);
  isAsking = false;
  if (page) show(page);
}

byId("attention").after(section);
let hasBegun = false;
onChange(["rows"], () => {
  if (!hasBegun) refresh();
  hasBegun = true;
});
setInterval(refresh, POLL_MS);
