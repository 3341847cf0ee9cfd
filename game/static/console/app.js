import { byId, fill, h } from "../world/dom.js";
import { call } from "./api.js";
import { fastForward } from "./commands.js";
import { startDetails } from "./details.js";
import { startEnding } from "./ending.js";
import { startLists } from "./lists.js";
import { startMap } from "./map.js";
import { startMessages } from "./messages.js";
import { addPlayers } from "./players.js";
import { watchPushes } from "./pushes.js";
import { button, registered } from "./registry.js";
import { changes, connect, kindOf, pickOnMap, store } from "./store.js";

// A timer waits for the next sweep, so a few seconds' delay is normal.
const LATE_AFTER_SECONDS = 5;

/** @param {{stalled: boolean, overdueSeconds: number}} health */
function describeTimers({ stalled, overdueSeconds: seconds }) {
  if (store.game?.pausedAt) return gettext("Timers are paused.");
  if (seconds > LATE_AFTER_SECONDS) return fill(gettext("Timers are %(seconds)s s late."), { seconds });
  return stalled ? gettext("Timers may run late.") : gettext("Timers are running on time.");
}

function dropFirstSteps() {
  const hint = document.getElementById("first-steps");
  if (hint && [...store.rows.keys()].some((key) => kindOf(key) !== "player")) hint.remove();
}

function showStatus() {
  const { game, health, picking } = store;
  const pause = /** @type {HTMLButtonElement} */ (byId("pause"));
  Object.assign(pause, {
    disabled: !game,
    textContent: game?.pausedAt ? gettext("Resume") : gettext("Pause"),
  });
  if (health) byId("health").textContent = store.live ? describeTimers(health) : "";
  const warnings = [
    !store.live &&
      gettext(
        "No connection to the server. What you see may be out of date. If this lasts, reload the page.",
      ),
    health?.stalled &&
      gettext("The background worker has stopped. Timers fire only while players move. Restart the server."),
    Boolean(game?.pausedAt) && gettext("The game is paused: timers stand still and players cannot act."),
    ...registered.warnings.map((text) => text()),
    picking?.hint,
  ].filter((text) => typeof text === "string");
  if (byId("warnings").title === warnings.join()) return;
  const lines = warnings.map((text) =>
    h("p", {}, `${text} `, text === picking?.hint && button(gettext("Cancel"), () => pickOnMap(null))),
  );
  Object.assign(byId("warnings"), { title: warnings.join() }).replaceChildren(...lines);
}

byId("pause").addEventListener("click", () =>
  call("POST", store.game?.pausedAt ? "game/resume" : "game/pause"),
);
byId("fast-forward").addEventListener("click", fastForward);
byId("fast-forward").before(...registered.toolbar);
changes.on("status", showStatus).on("rows", dropFirstSteps);
addPlayers();
startMap();
startDetails();
startLists();
startMessages();
startEnding();
watchPushes(showStatus);
connect();
