// Sound, vibration and the screen. Night mode silences the first two: a buzz carries in a quiet forest.
import { registered } from "../registry.js";
import { state, watch } from "../state.js";
import { startWakeLock } from "./wake-lock.js";

const BEEP_EVERY_MS = [Infinity, 2400, 1400, 800, 450, 220];

/** @type {AudioContext | null} */
let audio = null;
let [lastBeep, lastHeat] = [0, 0];

const heat = () => Math.max(0, ...registered.heats.map((level) => level()));

/** Null while the PDA must be silent. */
export const speaker = () => (state.sound && !state.night ? audio : null);

function beep() {
  const [level, audio] = [heat(), speaker()];
  if (!audio || performance.now() - lastBeep < BEEP_EVERY_MS[level]) return;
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

/** Sound may start only from a touch. */
function wakeAudio() {
  if (state.sound) (audio ??= new AudioContext()).resume();
}

/** An iPhone's silent switch mutes all but "playback". */
function chooseAudioSession() {
  const session = Reflect.get(navigator, "audioSession");
  if (session) session.type = state.sound && !state.night ? "playback" : "auto";
}

export function startSenses() {
  watch(["sound", "night"], chooseAudioSession);
  // The switch for sound changes only after its click.
  for (const touch of ["click", "change"]) addEventListener(touch, wakeAudio);
  setInterval(() => state.sound && beep(), 100);
  watch(["signal", "fix", "markers"], () => {
    const level = heat();
    if (level > lastHeat) buzz(Array(2 * level - 1).fill(50));
    lastHeat = level;
  });
  startWakeLock();
}
