// Starts the bar above a crew page. The console opens its own, fuller connection.
import { byId, h } from "../world/dom.js";
import { startCeaseFire } from "./cease-fire.js";
import { startSiren } from "./siren.js";
import { connect, isConsole, state, watch } from "./state.js";

// A socket that drops is usually back at once, and the page should not jump for that.
const TELL_AFTER_MS = 5000;

function warnWhileDeaf() {
  const text = gettext("No connection to the server: this page would not show a call for help.");
  const line = byId("crew-bar").appendChild(h("p", { id: "bar-offline", hidden: true }, text));
  let liveAt = Date.now();
  setInterval(() => {
    if (state.live) liveAt = Date.now();
    line.hidden = Date.now() - liveAt < TELL_AFTER_MS;
  }, 1000);
  watch(["live"], () => state.live && (line.hidden = true));
}

startCeaseFire();
startSiren();
if (!isConsole) {
  warnWhileDeaf();
  connect();
}
