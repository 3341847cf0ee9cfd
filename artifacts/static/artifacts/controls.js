// The panel under the player's thumb: the read-out, the hold button and reporting.
import {
  act,
  ask,
  barred,
  byId,
  currentFix,
  everTrue,
  h,
  metersTo,
  nearestMarker,
  outOfPlace,
  recall,
  showNotice,
  showRefusal,
  state,
  watchObstacles,
  whyNot,
} from "../pda/toolkit.js";
import { noteClaim, tidyClaims } from "./claims.js";
import { drawMeter, holdObstacle, readOut, target } from "./detector.js";
import { Extraction } from "./extraction.js";
import { isSought } from "./spots.js";

const TIDY_MS = 1000;

const button = byId("hold");

/** @type {Extraction | null} */
let extraction = null;

/** @param {Extraction} running @returns {ReturnType<typeof readOut>} */
function progressOf({ phase, marker }) {
  const hint =
    phase === "sending"
      ? gettext("Waiting for the server. You can let go.")
      : (outOfPlace(marker)?.text ?? gettext("Keep holding and stay here."));
  return { title: marker.name, hint };
}

/** The detector comes with the first artifact, and stays while all are away. */
const hasArtifacts = () =>
  everTrue(
    "has artifacts",
    () => state.signal > 0 || [...state.markers.values()].some(({ kind }) => kind === "artifact"),
  );

function render() {
  const isShown = Boolean(extraction) || (hasArtifacts() && !barred()?.isLasting);
  for (const part of [button, document.querySelector(".detector")]) part?.toggleAttribute("hidden", !isShown);
  const { title, hint } = extraction ? progressOf(extraction) : readOut();
  const obstacle = holdObstacle();
  const ready = !obstacle;
  byId("detector-title").textContent = title;
  byId("detector-hint").textContent = hint;
  byId("report").hidden = Boolean(extraction || ready || whyNot()) || !reportable();
  drawMeter();
  byId("hold-ring").style.strokeDashoffset = String(1 - (extraction?.progress ?? 0));
  button.dataset.phase = extraction?.phase ?? (ready ? "ready" : "idle");
  // Only one player gets it, so it goes before a trader or a fight.
  button.toggleAttribute("data-urgent", ready);
  button.toggleAttribute("data-busy", Boolean(extraction));
  const labels = {
    starting: "…",
    holding: String(Math.ceil(extraction?.secondsLeft ?? 0)),
    sending: gettext("Sending"),
  };
  byId("hold-label").textContent = extraction
    ? labels[extraction.phase]
    : (obstacle?.label ?? gettext("Hold to pick up"));
}

/** An artifact that is detected, or whose circle the player stands in. */
const reportable = () =>
  target() ?? nearestMarker((one) => isSought(one) && metersTo(one) <= one.radiusMeters);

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

/** A press with nothing detected goes to the server too, so that a GM can see why it failed. */
const nearestCircle = () => (whyNot({ fix: true }) ? undefined : nearestMarker(isSought));

async function press() {
  if (extraction || resumeUnsent()) return;
  const [fix, marker] = [currentFix(), target() ?? nearestCircle()];
  if (!fix || !marker) return showRefusal(holdObstacle()?.text ?? "");
  await follow(new Extraction(marker, render), (hold) => hold.run(fix));
}

/** @param {Extraction} hold @param {(hold: Extraction) => Promise<void>} run */
async function follow(hold, run) {
  extraction = hold;
  render();
  await run(hold);
  extraction = null;
  render();
}

/** A page may have been closed while a finished hold waited for signal. */
function resumeUnsent() {
  const unsent = recall("unsent hold");
  if (unsent) follow(new Extraction(unsent.marker, render), (hold) => hold.finish(unsent.body));
  return Boolean(unsent);
}

const release = () => extraction?.stop(gettext("You let go. Keep holding until the ring is full."));

/** A page that is put away gets no word of the finger leaving. */
function interrupt() {
  if (!extraction || extraction.phase === "sending") return;
  extraction.stop(gettext("Your hold was interrupted. Keep the PDA open and hold again."));
  noteClaim(extraction.marker.id, "dropped");
}

function refresh() {
  tidyClaims(extraction?.marker.id);
  render();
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
  document.addEventListener("visibilitychange", () => document.hidden && interrupt());
  addEventListener("pagehide", interrupt);
  resumeUnsent();
  watchObstacles(["markers", "signal", "outbox"], refresh);
  setInterval(refresh, TIDY_MS);
}
