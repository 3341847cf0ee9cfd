// What the detector says, shows and sounds like.
import {
  barred,
  bearingTo,
  byId,
  fill,
  isLinked,
  metersTo,
  nearestMarker,
  outOfPlace,
  reach,
  state,
  whyNot,
  detectionRange,
} from "../pda/toolkit.js";
import { isRivals } from "./claims.js";
import { coarseSignal, hasSpots, isSought, runsOnPhone } from "./spots.js";

/** @typedef {import("../pda/toolkit.js").Marker} Marker */

const BARS = 5;

const hasReading = () => isLinked() || hasSpots();

/** @param {Marker} [near] */
const whyNotHere = (near) =>
  runsOnPhone() ? (barred() ?? outOfPlace(near)) : whyNot({ fix: true, near, slot: Boolean(near) });

/** The detected artifact to go for: a free one in reach, else the nearest. */
export function target() {
  // A meter is for rounding. The map keeps a spot until the server hears of the step.
  const isDetected = (/** @type {Marker} */ one) =>
    isSought(one) && !one.radiusMeters && metersTo(one) <= detectionRange() + 1;
  const free = nearestMarker((one) => isDetected(one) && !isRivals(one) && metersTo(one) <= reach());
  return free ?? nearestMarker(isDetected);
}

/** Why a hold would be refused now. @returns {import("../pda/toolkit.js").Obstacle | null} */
export function holdObstacle() {
  const marker = target();
  if (!marker) {
    const text = gettext("No artifact is detected. Search inside a circle.");
    return whyNotHere() ?? { label: gettext("Nothing detected"), text };
  }
  if (isRivals(marker))
    return whyNot() ?? { label: gettext("In use"), text: gettext("Someone extracting...") };
  return whyNotHere(marker);
}

/** From 0, cold, to 5, in reach. Up to 2 it is the server's coarse signal, which gives no direction. */
export function heat() {
  if (!hasReading()) return 0;
  const marker = target();
  if (!marker) return state.fix ? Math.min(coarseSignal(), 2) : 0;
  return metersTo(marker) <= reach() ? BARS : metersTo(marker) <= reach() + 7 ? 4 : 3;
}

/** @param {number} bearing */
function compassPoint(bearing) {
  const points = [
    gettext("north"),
    gettext("north-east"),
    gettext("east"),
    gettext("south-east"),
    gettext("south"),
    gettext("south-west"),
    gettext("west"),
    gettext("north-west"),
  ];
  return points[Math.round(bearing / 45) % 8];
}

/** @returns {{title: string, hint: string}} */
export function readOut() {
  if (!state.fix) {
    const hint = state.game?.practice ? gettext("Tap the map to go there.") : gettext("Waiting for GPS.");
    return { title: gettext("No position"), hint };
  }
  if (!hasReading())
    return { title: gettext("No reading"), hint: gettext("The detector needs a connection.") };
  const marker = target();
  const reason = whyNotHere();
  if (reason) return { title: marker?.name ?? reason.label, hint: reason.text };
  if (marker && (isRivals(marker) || heat() === BARS))
    return { title: marker.name, hint: holdObstacle()?.text ?? gettext("In reach. Hold the button.") };
  if (marker) {
    const way = { meters: Math.round(metersTo(marker)), direction: compassPoint(bearingTo(marker)) };
    return { title: marker.name, hint: fill(gettext("Hot: %(meters)s m away, %(direction)s"), way) };
  }
  const taken = nearestMarker((one) => one.waits && metersTo(one) <= reach());
  if (taken)
    return { title: taken.name, hint: gettext("Your pickup waits to be sent. It does not count yet.") };
  if (coarseSignal() >= 2)
    return { title: gettext("Warm"), hint: gettext("Within 50 m. Search around you.") };
  if (coarseSignal() === 1) return { title: gettext("Cool"), hint: gettext("An artifact is within 100 m.") };
  const anyCircle = nearestMarker(isSought);
  return {
    title: gettext("Cold"),
    hint: anyCircle
      ? gettext("Head for a circle on the map.")
      : gettext("No artifact is on the map right now."),
  };
}

export function drawMeter() {
  const [level, marker] = [heat(), hasReading() && target()];
  byId("signal").classList.toggle("unknown", !hasReading() || !state.fix);
  byId("signal")
    .querySelectorAll("i")
    .forEach((bar, index) => bar.classList.toggle("lit", index < level));
  byId("bearing").hidden = !marker;
  // The map has north at the top, and so has this arrow.
  if (marker) byId("bearing").style.transform = `rotate(${Math.round(bearingTo(marker))}deg)`;
}
