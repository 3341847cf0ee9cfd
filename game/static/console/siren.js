// The crew's alarm: a sound, and the tab's title. A browser keeps a page silent until it has been clicked.
import { byId, h } from "../world/dom.js";
import { may } from "./registry.js";
import { isConsole, state, watch } from "./state.js";

/**
 * @typedef {{pitches: number[], everyMs: number}} Tune
 * @typedef {{title: string, tune: Tune | null}} Alarm
 */

export const SIREN = { pitches: [880, 660, 880, 660], everyMs: 2000 };
export const CHIME = { pitches: [520, 390], everyMs: 10_000 };
const NOTE_SECONDS = 0.22;
// Where sound is allowed, it still takes a moment to start.
const STARTING_MS = 500;

const ownTitle = document.title;
const prompt = h(
  "button",
  { type: "button", id: "alerts-muted", hidden: true },
  gettext("Sound is off. Tap here to hear calls for help."),
);
/** @type {(() => Alarm | null | undefined)[]} */
const alarms = [];
/** @type {AudioContext | null} */
let audio = null;
let [madeAt, soundedAt, sounded] = [0, 0, ""];

/** It goes off for as long as this gives one. @param {() => Alarm | null | undefined} alarm */
export const addAlarm = (alarm) => alarms.push(alarm);

function wake() {
  if (!audio) [audio, madeAt] = [Object.assign(new AudioContext(), { onstatechange: check }), Date.now()];
  if (audio.state !== "running") audio.resume().catch(() => "The page asks for a click.");
  return audio;
}

/** @param {AudioContext} context @param {number[]} pitches */
function sound(context, pitches) {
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

function check() {
  const going = alarms.flatMap((alarm) => alarm() ?? []);
  const first = going.find(({ tune }) => tune) ?? going[0];
  document.title = first ? `⚠ ${first.title}` : ownTitle;
  // A GM who sets a game up at home is not asked on every page.
  const needsSound = Boolean(first?.tune || (may("run") && (isConsole || state.game?.playersAreOut)));
  const context = needsSound ? wake() : null;
  const isOn = context?.state === "running";
  prompt.hidden = !needsSound || isOn || Date.now() - madeAt < STARTING_MS;
  if (!context || !isOn || !first?.tune) return;
  if (first.title === sounded && Math.abs(Date.now() - soundedAt) < first.tune.everyMs) return;
  [soundedAt, sounded] = [Date.now(), first.title];
  sound(context, first.tune.pitches);
}

export function startSiren() {
  byId("crew-bar").prepend(prompt);
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, { capture: true });
  // A hidden tab's timers are slowed down, but not its socket.
  watch(["rows", "game"], check);
  setInterval(check, STARTING_MS);
}
