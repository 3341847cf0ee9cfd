// One button pauses and resumes, so it rests whenever its meaning changes.
import { ask } from "../world/dialog.js";
import { byId, h } from "../world/dom.js";
import { call } from "./api.js";
import { ignoreSecondTap } from "./double-tap.js";
import { reachLine } from "./reach.js";
import { askToResume } from "./resuming.js";
import { state, watch } from "./state.js";

// Long enough for a tap that was on its way when this GM, or another, paused.
const REST_AFTER_PAUSE_MS = 2500;
// Short, since a pause may be urgent.
const REST_AFTER_RESUME_MS = 800;

const control = /** @type {HTMLButtonElement} */ (byId("pause"));
/** @type {boolean | null} */
let paused = null;
let resting = 0;

function render() {
  if (!state.game) return;
  const before = paused;
  paused = Boolean(state.game.pausedAt);
  if (before !== null && before !== paused) {
    clearTimeout(resting);
    resting = setTimeout(wake, paused ? REST_AFTER_PAUSE_MS : REST_AFTER_RESUME_MS);
  }
  const isHeld = Boolean(resting || state.game.emergency);
  control.disabled = isHeld || Boolean(state.game.endedAt);
  const label = paused ? (isHeld ? gettext("Paused") : gettext("Resume")) : gettext("Pause");
  if (control.textContent !== label) control.textContent = label;
}

function wake() {
  resting = 0;
  render();
}

/** If the pause is refused, the dialog comes back with the text. */
async function pause() {
  const box = h("textarea", { maxlength: 500, rows: 3 });
  const content = [
    h("p", {}, gettext("Timers stand still, the story waits and players cannot act until you resume.")),
    reachLine(),
    h("label", {}, gettext("Urgent message to all players (optional)"), box),
  ];
  while (await ask({ title: gettext("Pause the game?"), content, agree: gettext("Pause") }))
    if ((await call("POST", "game/pause", { text: box.value })) || !box.value.trim()) return;
}

const resume = () =>
  askToResume({
    title: gettext("Resume the game?"),
    about: gettext("Every PDA is told that the game goes on."),
    agree: gettext("Resume"),
    route: "game/resume",
  });

export function startPausing() {
  control.addEventListener("click", () => {
    ignoreSecondTap();
    if (paused) resume();
    else pause();
  });
  watch(["game"], render);
}
