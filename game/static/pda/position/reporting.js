// Decides when the server is told where the player is: often only while that can change what they see.
import { isDoubtful, isUsable } from "./belief.js";
import { poll, sendFix } from "../connection/link.js";
import { leapCount } from "./gps.js";
import { isVisiting } from "../quests/visit-objectives.js";
import { isHunting, metersTo } from "./distances.js";
import { state, watch } from "../state.js";

const [HUNTING_MS, ROAMING_MS, STILL_MS] = [1500, 8000, 30_000];
// The server believes an arrival after two fixes that are 5 s apart.
const VISITING_MS = 5200;
const LEAST_STEP_METERS = 3;
// At a run this is a few seconds, and no range in the rules is crossed unnoticed for longer.
const LONG_STEP_METERS = 40;

/** @type {(() => unknown)[]} */
const steadily = [];
/** While this holds, the position is reported even if the player stands still. @param {() => unknown} holds */
export const reportSteadily = (holds) => steadily.push(holds);

let sentAt = 0;
/** @type {import("../types").Fix | null} */
let sent = null;
let leapsSent = 0;
// The server, too, believes a leap only on hearing of it twice.
let owesSecond = false;

/** @param {import("../types").Fix} fix */
function pause(fix) {
  if (!sent || (state.gps === "practice" && fix !== sent)) return 0;
  if (leapsSent !== leapCount() || isUsable(fix) !== isUsable(sent)) return 0;
  if (owesSecond) return HUNTING_MS;
  const step = metersTo(sent);
  if (step > LONG_STEP_METERS + fix.accuracy) return HUNTING_MS;
  if (steadily.some((holds) => holds())) return HUNTING_MS;
  if (isHunting() && step >= LEAST_STEP_METERS) return HUNTING_MS;
  if (isVisiting()) return VISITING_MS;
  return step < Math.max(fix.accuracy, LEAST_STEP_METERS) ? STILL_MS : ROAMING_MS;
}

function report() {
  if (!state.fix || Math.abs(Date.now() - sentAt) < pause(state.fix)) return;
  const isFar = sent && isDoubtful({ fix: sent, at: sentAt }, { fix: state.fix, at: Date.now() });
  owesSecond = state.gps !== "practice" && (leapsSent !== leapCount() || Boolean(isFar));
  [sent, sentAt, leapsSent] = [state.fix, Date.now(), leapCount()];
  sendFix();
  poll();
}

export function startReporting() {
  watch(["fix"], report);
  setInterval(report, 500);
}
