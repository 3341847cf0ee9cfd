// The sound and vibration of an urgent message and of a cease-fire. No preference silences them.

const REPEAT_MS = 4000;
// A phone that nobody answers should keep its battery.
const MOST_RINGS = 30;
const TONE_SECONDS = 0.25;
// A cease-fire is three long blasts, like a marshal's whistle.
const SOUNDS = {
  "cease-fire": {
    tones: [2000, 2000, 2000, 0, 2000, 2000, 2000, 0, 2000, 2000, 2000],
    buzzes: [750, 250, 750, 250, 750],
  },
  urgent: { tones: [880, 660, 880, 660], buzzes: [500, 150, 500, 150, 500] },
};

/** @type {Set<string>} */
const wanted = new Set();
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
  const { tones, buzzes } = SOUNDS[wanted.has("cease-fire") ? "cease-fire" : "urgent"];
  navigator.vibrate?.(buzzes);
  wakeAudio();
  if (!audio) return;
  const tone = new OscillatorNode(audio, { type: "square" });
  for (const [step, hertz] of tones.entries())
    tone.frequency.setValueAtTime(hertz, audio.currentTime + step * TONE_SECONDS);
  tone.connect(new GainNode(audio, { gain: 0.4 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + tones.length * TONE_SECONDS);
}

/** @param {keyof typeof SOUNDS} [sound] */
export function startAlarm(sound = "urgent") {
  wanted.add(sound);
  // An iPhone's silent switch mutes all but "playback".
  const session = Reflect.get(navigator, "audioSession");
  if (session) [sessionType, session.type] = [sessionType ?? session.type, "playback"];
  let rings = 1;
  clearInterval(timer);
  timer = window.setInterval(() => (rings++ < MOST_RINGS ? ring() : fallSilent()), REPEAT_MS);
  ring();
}

/** @param {keyof typeof SOUNDS} [sound] */
export function stopAlarm(sound = "urgent") {
  wanted.delete(sound);
  if (!wanted.size) fallSilent();
}

function fallSilent() {
  clearInterval(timer);
  if (sessionType) Reflect.get(navigator, "audioSession").type = sessionType;
  sessionType = null;
}

/** Sound may start only from a touch, so an earlier one must have prepared it. */
export const prepareAlarm = () => addEventListener("click", wakeAudio);
