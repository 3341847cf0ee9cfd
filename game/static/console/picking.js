// Shows that the next tap on the map is an answer, and offers every way out.
import { byId, h } from "../world/dom.js";
import { ignoreSecondTap } from "./double-tap.js";
import { button } from "./registry.js";
import { pickOnMap, state, watch } from "./state.js";

// A phone that comes out of a pocket must not move something with its first tap.
const PATIENCE_MS = 60_000;

const cancel = () => state.picking && pickOnMap(null);
const hint = h("span");
const bar = h(
  "div",
  { id: "picking", role: "status", hidden: true },
  hint,
  button(gettext("Cancel"), cancel),
);
/** @type {import("./state.js").Question | null} */
let shown = null;
let timer = 0;

function render() {
  if (shown === state.picking) return;
  shown = state.picking;
  clearTimeout(timer);
  bar.hidden = !shown;
  byId("map").classList.toggle("picking", Boolean(shown));
  if (!shown) return;
  hint.textContent = shown.hint;
  ignoreSecondTap();
  byId("map").scrollIntoView({ block: "nearest" });
  timer = setTimeout(cancel, PATIENCE_MS);
}

export function startPicking() {
  L.DomEvent.disableClickPropagation(byId("map").appendChild(bar));
  watch(["picking"], render);
  watch(["rows"], () => state.selected && !state.rows.has(state.selected) && cancel());
  addEventListener("keydown", (event) => event.key === "Escape" && cancel());
  document.addEventListener("visibilitychange", cancel);
}
