// Ending the game, and reopening it.
import { ask } from "../world/dialog.js";
import { byId, h } from "../world/dom.js";
import { call } from "./api.js";
import { addWarning, button, may } from "./registry.js";
import { onChange, serverNow, state } from "./state.js";

async function end() {
  const text = gettext(
    "Play stops for everyone, and every PDA shows its player's result. Messages and calls for help go on. You can reopen the game.",
  );
  const question = { title: gettext("End the game?"), agree: gettext("End the game"), style: "danger" };
  if (await ask({ ...question, content: [h("p", {}, text)] })) await call("POST", "game/end");
}

async function reopen() {
  const content = [
    state.game?.pausedAt
      ? gettext("The game stays paused until you resume it.")
      : gettext("Players can act again, and timers go on from where they stood."),
    (state.game?.endsAt ?? Infinity) <= serverNow() &&
      gettext(
        "The event's end has passed. Unless you first set a later one in the game's settings, what ends with the event is gone, and the game will not end by itself again.",
      ),
  ].flatMap((text) => (text ? [h("p", {}, text)] : []));
  if (await ask({ title: gettext("Reopen the game?"), content, agree: gettext("Reopen") }))
    await call("POST", "game/reopen");
}

export function startEnding() {
  const control = button(gettext("End game"), () => (state.game?.endedAt ? reopen() : end()));
  control.id = "end-game";
  control.toggleAttribute("disabled", true);
  if (may("own")) byId("advanced").before(control);
  addWarning(
    () =>
      Boolean(state.game?.endedAt) && gettext("The game is over: timers stand still and players cannot act."),
  );
  onChange(["game"], () => {
    const isOver = Boolean(state.game?.endedAt);
    const label = isOver ? gettext("Reopen game") : gettext("End game");
    if (control.textContent !== label) control.textContent = label;
    control.removeAttribute("disabled");
    byId("fast-forward").toggleAttribute("disabled", isOver);
  });
}
