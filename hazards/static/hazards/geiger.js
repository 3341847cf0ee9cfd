// The dose meter and its clicks. The phone measures the anomalies that it knows; the server tells of hidden ones.
import {
  WORST_USABLE_ACCURACY,
  addBanner,
  addGpsWish,
  addHunt,
  buzz,
  byId,
  h,
  isLinked,
  keepField,
  metersOutside,
  onMessage,
  reportSteadily,
  speaker,
  state,
  update,
  watch,
} from "../pda/toolkit.js";
import { knownHazards } from "./outlines.js";

// As `LEVELS` on the server: within 50 m is 1, within 20 m is 2, and inside is 3.
const LEVEL_METERS = [50, 20, 0];
const INSIDE = 3;
const CLICKS_A_SECOND = [0, 1.5, 5, 16];
const TICK_MS = 40;

const [number, words, bar] = [h("b"), h("span"), h("i")];
const meter = h("div", { role: "meter", "aria-label": gettext("Dose"), "aria-valuemax": "100" }, bar);
const panel = h("div", { id: "dose" }, h("span", {}, gettext("Dose")), meter, number, words);

let level = 0;
let ticking = 0;

/** @param {any[]} hazards */
function levelNear(hazards) {
  const { fix } = state;
  if (!fix || fix.accuracy > WORST_USABLE_ACCURACY) return null;
  const meters = Math.min(...hazards.map((one) => metersOutside(one, fix)));
  return LEVEL_METERS.filter((limit) => meters <= limit).length;
}

/** @param {boolean} hasFix */
function describe(hasFix) {
  if (!hasFix) return gettext("No GPS: cannot tell");
  // Only the server knows of hidden ones.
  if (!level && !isLinked() && typeof state.geiger === "number") return gettext("No link: cannot tell");
  return [gettext("Quiet"), gettext("Anomaly near"), gettext("Anomaly very near"), gettext("In an anomaly")][
    level
  ];
}

function measure() {
  const { game, geiger } = state;
  const { dose = 0, death = null } = state.foreseen ?? state.player ?? {};
  const [alive, isOwnCount] = [!death, dose !== (state.player?.dose ?? 0)];
  const anomalies = knownHazards().filter((one) => one.dosePerMinute);
  const isRunning = Boolean(game && !game.paused && !game.ended);
  const own = levelNear(anomalies);
  const before = level;
  level = isRunning && alive && own !== null ? Math.max(own, (isLinked() && geiger) || 0) : 0;
  if (level > before) buzz(Array(2 * level - 1).fill(120));
  if (level && !before) ticking = setInterval(click, TICK_MS);
  if (!level) clearInterval(ticking);

  if (!alive || !(dose || anomalies.length || typeof geiger === "number")) return panel.remove();
  if (!panel.isConnected) byId("banners").before(panel);
  panel.dataset.level = String(level);
  meter.setAttribute("aria-valuenow", String(dose));
  bar.style.width = `${dose}%`;
  number.textContent = String(dose);
  const doubt = isOwnCount && gettext("Not confirmed yet");
  words.textContent = isRunning ? doubt || describe(own !== null) : "";
}

/** At random moments, as a real one does. */
function click() {
  const audio = speaker();
  if (!audio || Math.random() >= (CLICKS_A_SECOND[level] * TICK_MS) / 1000) return;
  const tone = new OscillatorNode(audio, { type: "square", frequency: 1400 + 900 * Math.random() });
  tone.connect(new GainNode(audio, { gain: 0.25 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.003);
}

keepField("geiger");
onMessage("geiger", (message) => update({ geiger: message.level }));
addHunt(() => level);
reportSteadily(() => level);
addBanner(() => level === INSIDE && gettext("You are in an anomaly. Get out!"), "bad");
// Hidden anomalies have no marker.
addGpsWish(() => typeof state.geiger === "number" || undefined);
watch(["fix", "markers", "geiger", "player", "foreseen", "game", "link"], measure);
