// Browsers stop GPS when the screen goes off, so it is kept on near something, and in pocket mode.
import { isHunting } from "../position/distances.js";
import { needsGps } from "../position/need.js";
import { addBanner } from "../registry.js";
import { state, watch } from "../state.js";

/** @type {WakeLockSentinel | null} */
let lock = null;
let isAsking = false;
/** @type {"untapped" | "tapped" | null} How the last request was made, if it was refused. */
let refusal = null;

const isWanted = () => (state.isPocketed || isHunting()) && !document.hidden;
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

/** From iOS 16.4 to 18.3, an installed app is granted the lock, and the screen sleeps all the same. */
function isLockIgnored() {
  const [, major, minor] = navigator.userAgent.match(/(?:CPU (?:iPhone )?OS |Version\/)(\d+)[_.](\d+)/) ?? [];
  const version = Number(major) * 100 + Number(minor);
  return Reflect.get(navigator, "standalone") === true && version >= 1604 && version <= 1803;
}

function warning() {
  if (!isWanted() || !needsGps() || state.game?.ended || (state.gps === "practice" && !state.isPocketed))
    return null;
  if (isLockIgnored())
    return gettext(
      "On this version of iOS, the installed PDA cannot keep the screen on. Set Auto-Lock to Never, under Settings › Display & Brightness.",
    );
  if (!refusal) return null;
  return refusal === "untapped"
    ? gettext("Tap the screen to keep it on.")
    : gettext("The screen may switch off, and GPS with it. Turn off auto-lock.");
}

export function startWakeLock() {
  addBanner(warning, "quiet");
  watch(["signal", "fix", "markers"], () => keepAwake());
  // Pocket mode begins with a tap.
  watch(["isPocketed"], () => keepAwake(state.isPocketed));
  document.addEventListener("visibilitychange", () => keepAwake());
  // A drag or a long press ends in no click.
  for (const tap of ["pointerup", "click"]) addEventListener(tap, () => keepAwake(true), { capture: true });
}
