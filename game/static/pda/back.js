// Back closes a dialog, then leaves a tab, and only then leaves the PDA.
// Each has an entry in the history. One that was closed by a tap leaves its entry for the next to use.
import { closeDialog } from "../world/dialog.js";
import { byId } from "../world/dom.js";
import { showView } from "./tabs.js";

let depth = history.state?.depth ?? 0;

const isAsking = () => byId("dialog").hasAttribute("open");
const isOffMap = () => byId("pda").dataset.view !== "map";

function addEntries() {
  while (depth < Number(isAsking()) + Number(isOffMap())) {
    history.replaceState({ depth }, "");
    history.pushState({ depth: ++depth }, "");
  }
}

function onMove() {
  const from = depth;
  depth = history.state?.depth ?? 0;
  // A scanned code and the Forward button also end up here.
  if (location.hash || depth >= from) return;
  if (isAsking()) closeDialog();
  else if (isOffMap()) showView("map");
  else history.go(-depth - 1);
}

export function startBack() {
  const observer = new MutationObserver(addEntries);
  observer.observe(byId("pda"), { attributeFilter: ["data-view"] });
  observer.observe(byId("dialog"), { attributeFilter: ["open"] });
  addEventListener("popstate", onMove);
  addEntries();
}
