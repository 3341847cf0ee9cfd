// Feeds the call's state machine from the outbox and the link. A call waits behind nothing else.
import {
  addEntryKind,
  currentFix,
  hearAnew,
  isLinked,
  metersTo,
  onMessage,
  recall,
  remember,
  request,
  secondsSinceFix,
  state,
  submit,
  update,
  waiting,
  watch,
  withdraw,
} from "../pda/toolkit.js";
import { NO_CALL, hasArrived, isActive, lostWords, statusOf, step } from "./call-machine.js";

/** @typedef {import("./call-machine.js").Wish} Wish */

const RETRY_MS = 3000;
const MOVED_METERS = 25;

const CANCEL = "sos/cancel";

/** @type {import("./call-machine.js").Call} Watch `state.call` for changes. */
export let call = recall("call") ?? NO_CALL;

let isMoving = false;
// A call that waited tells where the player was then.
let isPlaceOld = false;
/** @type {import("../pda/toolkit.js").Fix | null} */
let placeSent = null;

/** @param {import("./call-machine.js").CallEvent} event */
export function dispatch(event) {
  const before = call;
  call = step(call, event);
  remember("call", call);
  if (isActive(call) && !isActive(before))
    remember("last message before the call", recall("inbox")?.[0]?.id ?? 0);
  update({ call });
  if (call.round !== before.round) hearAnew();
}

/** What the GMs have sent since the call began: any of it may be their answer. */
export function answers() {
  const since = statusOf(call) === "none" ? Infinity : (recall("last message before the call") ?? 0);
  return state.inbox.filter((one) => !one.ceaseFire && !one.early && one.id > since);
}

/** @returns {{fix: import("../pda/toolkit.js").Fix, at: number} | null} however old, since it beats none */
export const lastPlace = () => recall("last place");

function keepPlace() {
  const fix = currentFix();
  if (fix) remember("last place", { fix, at: Date.now() - (secondsSinceFix() ?? 0) * 1000 });
}

function placeFields() {
  keepPlace();
  const last = lastPlace();
  return last && { ...last.fix, fixAgeSeconds: Math.max(Date.now() - last.at, 0) / 1000 };
}

function readOutbox(wasRefused = false) {
  const entry = waiting("sos").pop();
  const last = entry ? { cancel: entry.route === CANCEL, text: entry.body.text ?? "" } : null;
  dispatch({ type: "outbox", last, wasRefused });
}

/** @param {unknown} _answer may be a replay @param {import("../pda/toolkit.js").Entry} entry */
function outcome(_answer, { route, body, isLate }) {
  readOutbox();
  if (route !== CANCEL) {
    [placeSent, isPlaceOld] = [body.latitude === undefined ? null : body, isLate];
    sendMove();
  }
  return "";
}

/** @param {string} message */
function refusal(message) {
  readOutbox(true);
  return message;
}

/** After the end, the server stores no other fix. */
async function sendMove() {
  const fix = currentFix();
  if (isMoving || !fix || !hasArrived(call) || !(state.game?.ended || isPlaceOld)) return;
  const isNews = !placeSent || metersTo(placeSent) > MOVED_METERS || fix.accuracy < placeSent.accuracy / 2;
  isMoving = true;
  if (!isNews) isPlaceOld = false;
  else if ((await request("sos/position", { ...fix, triedAt: Date.now() })).ok)
    [placeSent, isPlaceOld] = [fix, false];
  isMoving = false;
}

/** Each wish gets a key of its own: under an earlier one's, it would only replay a call that may be closed. @param {Wish} wish */
export function want({ cancel, text }) {
  const earlier = waiting("sos");
  text ||= earlier[earlier.length - 1]?.body.text ?? "";
  for (const entry of earlier)
    if (cancel || entry.route === CANCEL || entry.body.text === text) withdraw(entry);
  if (cancel) submit({ kind: "sos", route: CANCEL, label: gettext("It was a mistake: I need no help") });
  else
    submit({ kind: "sos", route: "sos", body: { text, ...placeFields() }, label: gettext("Call for help") });
  readOutbox();
}

/** A call that went with the first laptop is made again, since the caller may not be able to. @param {any} message */
function hear({ sos = null }) {
  const since = state.game?.restoredFrom;
  const isFirstSince = since && recall("call heard since") !== since;
  const lost = isFirstSince ? lostWords(call, sos) : null;
  if (lost !== null) want({ cancel: false, text: lost });
  if (isFirstSince) remember("call heard since", since);
  dispatch({ type: "report", report: sos });
}

addEntryKind("sos", { outcome, refusal, urgent: true, quiet: true });
for (const type of ["snapshot", "sos"]) onMessage(type, hear);
watch(["link"], () => isLinked() || dispatch({ type: "lost" }));
// A phone that slept has heard nothing, whatever its link says.
document.addEventListener("visibilitychange", () => document.hidden || dispatch({ type: "lost" }));
watch(["outbox"], readOutbox);
watch(["fix"], keepPlace);
setInterval(() => {
  keepPlace();
  sendMove();
}, RETRY_MS);
