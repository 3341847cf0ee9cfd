// Back closes what lies on top, then leaves a tab, and only then leaves the PDA.
// Each has an entry in the history. One that was closed by a tap leaves its entry for the next to use.
import { byId } from "../../world/dom.js";
import { layerCount, onLayers, topLayer } from "../../world/layers.js";
import { mayLeave } from "./leave-warning.js";
import { state, watch } from "../state.js";
import { showView } from "./tabs.js";

let depth = history.state?.depth ?? 0;

const isOffMap = () => byId("pda").dataset.view !== "map";

function addEntries() {
  while (depth < layerCount() + Number(isOffMap()) + Number(Boolean(state.unfinished))) {
    history.replaceState({ depth }, "");
    history.pushState({ depth: ++depth }, "");
  }
}

async function onMove() {
  const from = depth;
  depth = history.state?.depth ?? 0;
  // A scanned code and the Forward button also end up here.
  if (location.hash || depth >= from) return;
  if (topLayer()) topLayer()?.dismiss?.();
  else if (isOffMap()) showView("map");
  else if (await mayLeave()) return history.go(-depth - 1);
  addEntries();
}

export function startBack() {
  new MutationObserver(addEntries).observe(byId("pda"), { attributeFilter: ["data-view"] });
  onLayers(addEntries);
  addEventListener("popstate", onMove);
  watch(["unfinished"], addEntries);
}
