// Practice mode lets every player teleport, so the console never shows it quietly. And Reset play.
import { ask } from "../world/dialog.js";
import { byId, h } from "../world/dom.js";
import { call } from "./api.js";
import { button, command, may } from "./registry.js";
import { serverNow, state, watch } from "./state.js";

const outlook = h("span");
const banner = h(
  "p",
  { id: "practice", hidden: true },
  h("span", {}, h("b", {}, gettext("Practice mode: players can move by tapping the map.")), " ", outlook),
  command("own", gettext("Turn off"), () => call("PATCH", "game", { practice: false })),
);
const control = Object.assign(button(gettext("Reset play"), reset), { id: "reset-play", hidden: true });

async function reset() {
  const content = [
    gettext("All that players have done is undone: bags, XP, money, quests, tags, deaths and timers."),
    gettext("Cards, teams and what a game master gave stay. A backup is made first, and practice mode ends."),
  ].map((text) => h("p", {}, text));
  if (await ask({ title: gettext("Reset play?"), content, agree: gettext("Reset play"), style: "danger" }))
    await call("POST", "game/reset");
}

function render() {
  if (!state.game) return;
  const { practice, playState, startsAt } = state.game;
  const isAhead = startsAt !== null && startsAt > serverNow();
  const atTheStart =
    playState === "real"
      ? gettext("It ends at the start. This game has been played for real, so nothing is undone then.")
      : gettext("It ends at the start, and what they did is then undone.");
  const text = isAhead ? atTheStart : gettext("It stays on until you turn it off.");
  if (outlook.textContent !== text) outlook.textContent = text;
  banner.hidden = !practice;
  control.hidden = playState === "none" || (startsAt !== null && !isAhead);
}

export function startPractice() {
  byId("warnings").before(banner);
  if (may("own")) byId("fast-forward").after(control);
  watch(["game", "heardAt"], render);
}
