// The detector's read-out and the hold button, under the player's thumb.
import { ask } from "../world/dialog.js";
import { byId, fill, h } from "../world/dom.js";
import { act } from "./api.js";
import { Extraction } from "./extraction.js";
import { showNotice, showRefusal } from "./notices.js";
import { currentFix } from "./position.js";
import { metersTo, nearestMarker, reach } from "./ranges.js";
import { state, watch } from "./state.js";

const button = byId("hold");

/** @type {Extraction | null} */
let extraction = null;

/** The detected artifact to go for: a free one in reach, else the nearest. */
function target() {
  const isDetected = (/** @type {import("./types").Marker} */ one) =>
    one.kind === "artifact" && !one.radiusMeters;
  const free = nearestMarker((one) => isDetected(one) && one.state === "hidden" && metersTo(one) <= reach());
  return free ?? nearestMarker(isDetected);
}

/** @returns {{title: string, hint: string, ready?: boolean}} */
function readOut() {
  if (extraction) {
    const sending = extraction.phase === "sending";
    const hint = sending
      ? gettext("Waiting for the server. You can let go.")
      : gettext("Keep holding and stay here.");
    return { title: extraction.marker.name, hint };
  }
  if (!state.fix) {
    const hint = state.game?.practice ? gettext("Tap the map to go there.") : gettext("Waiting for GPS.");
    return { title: gettext("No position"), hint };
  }
  const marker = target();
  if (marker) {
    const meters = Math.round(metersTo(marker));
    if (marker.state === "extracting") return { title: marker.name, hint: gettext("Someone extracting...") };
    if (metersTo(marker) <= reach())
      return { title: marker.name, hint: gettext("In reach. Hold the button."), ready: true };
    return { title: marker.name, hint: fill(gettext("%(meters)s m away. Get closer."), { meters }) };
  }
  if (state.signal >= 2)
    return { title: gettext("Strong signal"), hint: gettext("Within 50 m. Search around you.") };
  if (state.signal === 1)
    return { title: gettext("Faint signal"), hint: gettext("An artifact is within 100 m.") };
  const anyCircle = nearestMarker((one) => one.kind === "artifact");
  const hint = anyCircle
    ? gettext("Head for a green circle.")
    : gettext("No artifact is on the map right now.");
  return { title: gettext("Nothing detected"), hint };
}

function render() {
  const { title, hint, ready } = readOut();
  byId("detector-title").textContent = title;
  byId("detector-hint").textContent = hint;
  byId("report").hidden = Boolean(extraction || ready) || !reportable();
  byId("signal").dataset.level = String(state.signal);
  byId("hold-ring").style.strokeDashoffset = String(1 - (extraction?.progress ?? 0));
  button.dataset.phase = extraction?.phase ?? (ready ? "ready" : "idle");
  const labels = {
    starting: "…",
    holding: String(Math.ceil(extraction?.secondsLeft ?? 0)),
    sending: gettext("Sending"),
  };
  byId("hold-label").textContent = extraction ? labels[extraction.phase] : gettext("Hold to extract");
}

/** An artifact that is detected, or whose circle the player stands in. */
const reportable = () =>
  target() ?? nearestMarker((one) => one.kind === "artifact" && metersTo(one) <= one.radiusMeters);

async function report() {
  const marker = reportable();
  const content = [
    h(
      "p",
      {},
      gettext("Use this if it lies in water, behind a fence or somewhere unsafe. A game master can move it."),
    ),
  ];
  if (!marker || !(await ask({ title: marker.name, content, agree: gettext("Report") }))) return;
  if ((await act("artifacts/report", { markerId: marker.id })).ok)
    showNotice(gettext("The game masters have been told."));
}

async function press() {
  if (extraction) return;
  const [fix, marker] = [currentFix(), target()];
  if (!fix) return showRefusal(gettext("Your position is not known yet."));
  if (!marker) return showRefusal(gettext("No artifact is in range. Search inside a green circle."));
  extraction = new Extraction(marker, render);
  render();
  await extraction.run(fix);
  extraction = null;
  render();
}

function release() {
  if (extraction) extraction.released = true;
}

export function startControls() {
  const isHoldKey = (/** @type {KeyboardEvent} */ event) => [" ", "Enter"].includes(event.key);
  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // A thumb that drifts off the button is still holding.
    if (event.isTrusted) button.setPointerCapture(event.pointerId);
    press();
  });
  button.addEventListener("keydown", (event) => isHoldKey(event) && !event.repeat && press());
  button.addEventListener("keyup", (event) => isHoldKey(event) && release());
  for (const type of ["pointerup", "pointercancel", "blur"]) button.addEventListener(type, release);
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  byId("report").addEventListener("click", report);
  watch(["markers", "signal", "fix", "game"], render);
}
