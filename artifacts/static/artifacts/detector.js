// What the detector says, shows and sounds like.
import { byId, fill } from "../world/dom.js";
import { bearingTo, metersTo, nearestMarker, reach } from "../pda/ranges.js";
import { state } from "../pda/state.js";

/** @typedef {import("../pda/types").Marker} Marker */

const BARS = 5;

/** The detected artifact to go for: a free one in reach, else the nearest. */
export function target() {
  const isDetected = (/** @type {Marker} */ one) => one.kind === "artifact" && !one.radiusMeters;
  const free = nearestMarker((one) => isDetected(one) && one.state === "hidden" && metersTo(one) <= reach());
  return free ?? nearestMarker(isDetected);
}

/** From 0, cold, to 5, in reach. Up to 2 it is the server's coarse signal, which gives no direction. */
export function heat() {
  const marker = target();
  if (!marker) return state.fix ? Math.min(state.signal, 2) : 0;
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

/** @returns {{title: string, hint: string, ready?: boolean}} */
export function readOut() {
  if (!state.fix) {
    const hint = state.game?.practice ? gettext("Tap the map to go there.") : gettext("Waiting for GPS.");
    return { title: gettext("No position"), hint };
  }
  const marker = target();
  if (marker?.state === "extracting") return { title: marker.name, hint: gettext("Someone extracting...") };
  if (marker && heat() === BARS)
    return { title: marker.name, hint: gettext("In reach. Hold the button."), ready: true };
  if (marker) {
    const way = { meters: Math.round(metersTo(marker)), direction: compassPoint(bearingTo(marker)) };
    return { title: marker.name, hint: fill(gettext("Hot: %(meters)s m away, %(direction)s"), way) };
  }
  if (state.signal >= 2) return { title: gettext("Warm"), hint: gettext("Within 50 m. Search around you.") };
  if (state.signal === 1) return { title: gettext("Cool"), hint: gettext("An artifact is within 100 m.") };
  const anyCircle = nearestMarker((one) => one.kind === "artifact");
  return {
    title: gettext("Cold"),
    hint: anyCircle
      ? gettext("Head for a circle on the map.")
      : gettext("No artifact is on the map right now."),
  };
}

export function drawMeter() {
  const [level, marker] = [heat(), target()];
  byId("signal")
    .querySelectorAll("i")
    .forEach((bar, index) => bar.classList.toggle("lit", index < level));
  byId("bearing").hidden = !marker;
  // The map has north at the top, and so has this arrow.
  if (marker) byId("bearing").style.rotate = `${Math.round(bearingTo(marker))}deg`;
}
