// Decides when the server is told where the player is.
import { poll, sendFix } from "./link.js";
import { state, watch } from "./state.js";

const MOVING_MS = 1000;
const STILL_MS = 30_000;

let sentAt = 0;
/** @type {import("./types").Fix | null} */
let sent = null;

function report() {
  const pause = state.fix === sent ? STILL_MS : state.gps === "practice" ? 0 : MOVING_MS;
  if (!state.fix || Date.now() - sentAt < pause) return;
  [sent, sentAt] = [state.fix, Date.now()];
  sendFix();
  if (state.gps === "practice") poll();
}

export function startReporting() {
  watch(["fix"], report);
  setInterval(report, MOVING_MS / 2);
}
