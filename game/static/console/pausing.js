// One button pauses and resumes, so it rests whenever its meaning changes.
import { byId } from "../world/dom.js";
import { call } from "./api.js";
import { ignoreSecondTap } from "./double-tap.js";
import { askToPause } from "./messages.js";
import { changes, store } from "./store.js";

// Long enough for a tap that was on its way when this GM, or another, paused.
const REST_AFTER_PAUSE_MS = 2500;
// Short, since a pause may be urgent.
const REST_AFTER_RESUME_MS = 800;

const control = /** @type {HTMLButtonElement} */ (byId("pause"));
/** @type {boolean | null} */
let paused = null;
let resting = 0;

function render() {
  if (!store.game) return;
  const before = paused;
  paused = Boolean(store.game.pausedAt);
  if (before !== null && before !== paused) {
    clearTimeout(resting);
    resting = setTimeout(wake, paused ? REST_AFTER_PAUSE_MS : REST_AFTER_RESUME_MS);
  }
  control.disabled = Boolean(resting || store.game.endedAt);
  const label = paused ? (resting ? gettext("Paused") : gettext("Resume")) : gettext("Pause");
  if (control.textContent !== label) control.textContent = label;
}

function wake() {
  resting = 0;
  render();
}

export function startPausing() {
  control.addEventListener("click", () => {
    ignoreSecondTap();
    if (paused) call("POST", "game/resume");
    else askToPause();
  });
  changes.on("status", render);
}
