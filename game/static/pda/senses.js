// Sound, vibration and the screen. Night mode silences the first two: a buzz carries in a quiet forest.
import { isHunting } from "./ranges.js";
import { registered } from "./registry.js";
import { state, watch } from "./state.js";

const BEEP_EVERY_MS = [Infinity, 2400, 1400, 800, 450, 220];

/** @type {AudioContext | null} */
let audio = null;
/** @type {Promise<WakeLockSentinel | null> | null} */
let wakeLock = null;
let [lastBeep, lastHeat] = [0, 0];

const heat = () => Math.max(0, ...registered.heats.map((level) => level()));

function beep() {
  const level = heat();
  if (!audio || !state.sound || state.night || performance.now() - lastBeep < BEEP_EVERY_MS[level]) return;
  lastBeep = performance.now();
  const [tone, volume] = [
    new OscillatorNode(audio, { frequency: 500 + 180 * level }),
    new GainNode(audio, { gain: 0.3 }),
  ];
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 0.09);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.1);
}

/** @param {number[]} pattern */
export function buzz(pattern) {
  if (state.vibration && !state.night && navigator.userActivation?.hasBeenActive)
    navigator.vibrate?.(pattern);
}

/** Browsers stop GPS when the screen goes off. They also drop this lock whenever the page is hidden. */
function keepAwake() {
  const wanted = isHunting() && !document.hidden;
  if (wanted) wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
  else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}

export function startSenses() {
  // Sound may start only from a touch.
  const wakeAudio = () => state.sound && (audio ??= new AudioContext()).resume();
  addEventListener("click", wakeAudio);
  watch(["sound"], () => navigator.userActivation?.isActive && wakeAudio());
  setInterval(() => state.sound && beep(), 100);
  watch(["signal", "fix", "markers"], () => {
    const level = heat();
    if (level > lastHeat) buzz(Array(2 * level - 1).fill(50));
    lastHeat = level;
    keepAwake();
  });
  document.addEventListener("visibilitychange", keepAwake);
}
