import { byId, fill, h } from "../world/dom.js";
import { call } from "./api.js";
import { fastForward, sendMessage, startEmission } from "./commands.js";
import { button, startDetails } from "./details.js";
import { startLists } from "./lists.js";
import { startMap } from "./map.js";
import { changes, connect, pickOnMap, serverNow, store } from "./store.js";

function showStatus() {
  const { game, health, picking } = store;
  const pause = /** @type {HTMLButtonElement} */ (byId("pause"));
  Object.assign(pause, {
    disabled: !game,
    textContent: game?.pausedAt ? gettext("Resume") : gettext("Pause"),
  });
  if (health) {
    const tick = health.lastTickAt ? Math.max(Math.round((serverNow() - health.lastTickAt) / 1000), 0) : "–";
    const text = gettext("Last tick %(tick)s s ago · most overdue timer %(overdue)s s");
    byId("health").textContent = fill(text, { tick, overdue: health.overdueSeconds });
  }
  const warnings = [
    !store.live &&
      gettext(
        "No connection to the server. What you see may be out of date. If this lasts, reload the page.",
      ),
    health?.stalled &&
      gettext("The background worker has stopped. Timers fire only while players move. Restart the server."),
    Boolean(game?.pausedAt) && gettext("The game is paused: timers stand still and players cannot act."),
    Boolean(game?.emissionAt) && gettext("The players have been warned of an emission."),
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
byId("message-all").addEventListener("click", () => sendMessage());
byId("fast-forward").addEventListener("click", fastForward);
byId("emission").addEventListener("click", startEmission);
changes.on("status", showStatus);
startMap();
startDetails();
startLists();
connect();
