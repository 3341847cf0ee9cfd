// Sound, vibration and the screen. Night mode silences the first two: a buzz carries in a quiet forest.
import { registered } from "../registry.js";
import { state, watch } from "../state.js";
import { startWakeLock } from "./wake-lock.js";

const BEEP_EVERY_MS = [Infinity, 2400, 1400, 800, 450, 220];
const CHIME_HERTZ = [784, 988, 1319, 0, 784, 988, 1319];
const CHIME_STEP_SECONDS = 0.16;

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

/** For pocket mode, whatever the detector's switch says: an iPhone cannot vibrate. */
export function chime() {
  if (!audio || state.night) return;
  audio.resume().catch(() => "The next touch tries again.");
  const tone = new OscillatorNode(audio, { type: "triangle" });
  for (const [step, hertz] of CHIME_HERTZ.entries())
    tone.frequency.setValueAtTime(hertz, audio.currentTime + step * CHIME_STEP_SECONDS);
  tone.connect(new GainNode(audio, { gain: 0.6 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + CHIME_HERTZ.length * CHIME_STEP_SECONDS);
}

/** Sound may start only from a touch, so call it from one. */
export function prepareSound() {
  if (self.AudioContext) (audio ??= new AudioContext()).resume();
}

/** An iPhone's silent switch mutes all but "playback". */
function chooseAudioSession() {
  const session = Reflect.get(navigator, "audioSession");
  if (session) session.type = (state.sound || state.isPocketed) && !state.night ? "playback" : "auto";
}

export function startSenses() {
  watch(["sound", "night", "isPocketed"], chooseAudioSession);
  // The switch for sound changes only after its click.
  for (const touch of ["click", "change"]) addEventListener(touch, () => state.sound && prepareSound());
  setInterval(() => state.sound && beep(), 100);
  watch(["signal", "fix", "markers"], () => {
    const level = heat();
    if (level > lastHeat) buzz(Array(2 * level - 1).fill(50));
    lastHeat = level;
  });
  startWakeLock();
}
