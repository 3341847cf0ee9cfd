// Browsers stop GPS when the screen goes off, so it is kept on near something.
import { isHunting } from "../position/distances.js";
import { addBanner } from "../registry.js";
import { state, watch } from "../state.js";

/** @type {WakeLockSentinel | null} */
let lock = null;
let isAsking = false;
/** @type {"untapped" | "tapped" | null} How the last request was made, if it was refused. */
let refusal = null;

const isWanted = () => isHunting() && !document.hidden;
const isHeld = () => Boolean(lock && !lock?.released);

/** iOS grants the lock only just after a tap. Any browser drops it when the page is hidden. */
async function keepAwake(tapped = false) {
  if (!isWanted()) {
    lock?.release();
    [lock, refusal] = [null, null];
  } else if (!isHeld() && !isAsking && (tapped || !refusal)) {
    isAsking = true;
    lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
    isAsking = false;
    refusal = lock ? null : tapped || !("wakeLock" in navigator) ? "tapped" : "untapped";
    if (!isWanted()) keepAwake();
  }
}

function warning() {
  if (!refusal || !isWanted() || state.gps === "practice") return null;
  return refusal === "untapped"
    ? gettext("Tap the screen to keep it on.")
    : gettext("The screen may switch off, and GPS with it. Turn off auto-lock.");
}

export function startWakeLock() {
  addBanner(warning);
  watch(["signal", "fix", "markers"], () => keepAwake());
  document.addEventListener("visibilitychange", () => keepAwake());
  // A drag or a long press ends in no click.
  for (const tap of ["pointerup", "click"]) addEventListener(tap, () => keepAwake(true), { capture: true });
}
