// The selected thing, and what can be done to it.
import { byId, fill, h } from "../world/dom.js";
import { lookOf, timeText } from "./looks.js";
import { editLink, kindOfRow, partsOf } from "./registry.js";
import { select, state, watch } from "./state.js";
import { teamsOf } from "./teams.js";

const [status, facts] = [h("p"), h("div")];
let drawn = "";

/** @param {import("./state.js").Row} row */
function teamFact(row) {
  const names = teamsOf(row)
    .map(({ name }) => name)
    .join(", ");
  const text = row.kind === "player" ? gettext("Team: %(names)s") : gettext("Only for: %(names)s");
  return names && fill(text, { names });
}

function render() {
  const key = state.selected ?? "";
  const row = state.rows.get(key);
  const panel = byId("details");
  panel.hidden = !row;
  if (!row) return;
  const card = { facts: [], actions: [editLink(row)], ...kindOfRow(row).card?.(row) };
  for (const more of partsOf(row).map((part) => part.card?.(row))) {
    card.facts = [...card.facts, ...(more?.facts ?? [])];
    card.actions = [...(more?.actions ?? []), ...card.actions];
  }
  // Named, or after "Dead" it would read as the time of death.
  const time = row.seenAt ? `· ${fill(gettext("position %(age)s"), { age: timeText(row) })}` : timeText(row);
  status.replaceChildren(h("b", {}, lookOf(row).label), ` ${time}`);
  facts.replaceChildren(
    ...[teamFact(row), ...card.facts].flatMap((fact) => (fact ? [h("p", {}, fact)] : [])),
  );
  const labels = card.actions.map((action) => action && action.textContent);
  // The buttons stay as they are unless they change, so that a press is never lost.
  const signature = JSON.stringify([key, row.name, row.state, labels]);
  if (signature === drawn) return;
  drawn = signature;
  const close = h(
    "button",
    { type: "button", "aria-label": gettext("Close"), onclick: () => select(null) },
    "✕",
  );
  panel.replaceChildren(
    h("header", {}, h("h2", {}, row.name), close),
    status,
    facts,
    h("div", { class: "actions" }, ...card.actions),
  );
}

export function startDetails() {
  watch(["rows", "selected"], render);
  watch(["selected"], () => state.selected && byId("details").scrollIntoView({ block: "nearest" }));
  setInterval(render, 1000);
}
