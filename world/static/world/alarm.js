// The sound and vibration of an urgent message. No preference silences them.

const REPEAT_MS = 4000;
// A phone that nobody answers should keep its battery.
const MOST_RINGS = 30;
const TONES_HZ = [880, 660, 880, 660];
const TONE_SECONDS = 0.25;

/** @type {AudioContext | null} */
let audio = null;
let timer = 0;
/** @type {string | null} as it was before the alarm */
let sessionType = null;

function wakeAudio() {
  if (self.AudioContext) (audio ??= new AudioContext()).resume().catch(() => "The next touch tries again.");
}

function ring() {
  // Browsers allow neither before the page's first touch.
  if (navigator.userActivation?.hasBeenActive === false) return;
  navigator.vibrate?.([500, 150, 500, 150, 500]);
  wakeAudio();
  if (!audio) return;
  const tone = new OscillatorNode(audio, { type: "square" });
  for (const [step, hertz] of TONES_HZ.entries())
    tone.frequency.setValueAtTime(hertz, audio.currentTime + step * TONE_SECONDS);
  tone.connect(new GainNode(audio, { gain: 0.4 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + TONES_HZ.length * TONE_SECONDS);
}

export function startAlarm() {
  // An iPhone's silent switch mutes all but "playback".
  const session = Reflect.get(navigator, "audioSession");
  if (session) [sessionType, session.type] = [sessionType ?? session.type, "playback"];
  let rings = 1;
  clearInterval(timer);
  timer = window.setInterval(() => (rings++ < MOST_RINGS ? ring() : stopAlarm()), REPEAT_MS);
  ring();
}

export function stopAlarm() {
  clearInterval(timer);
  if (sessionType) Reflect.get(navigator, "audioSession").type = sessionType;
  sessionType = null;
}

/** Sound may start only from a touch, so an earlier one must have prepared it. */
export const prepareAlarm = () => addEventListener("click", wakeAudio);
