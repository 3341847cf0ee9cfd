// The console's alarm. A browser keeps a page silent until it has been clicked.

const NOTE_SECONDS = 0.22;

/** @type {AudioContext | null} */
let audio = null;

function wake() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => "The console says that it is blocked.");
  return audio;
}

export const isBlocked = () => wake().state !== "running";

/** @param {number[]} pitches */
export function sound(pitches) {
  const context = wake();
  if (context.state !== "running") return;
  const [tone, volume] = [context.createOscillator(), context.createGain()];
  tone.type = "square";
  volume.gain.value = 0.25;
  pitches.forEach((pitch, at) =>
    tone.frequency.setValueAtTime(pitch, context.currentTime + at * NOTE_SECONDS),
  );
  tone.connect(volume).connect(context.destination);
  tone.start();
  tone.stop(context.currentTime + pitches.length * NOTE_SECONDS);
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, { capture: true });
