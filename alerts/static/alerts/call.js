// The player's call for help. It goes through the outbox, and waits behind nothing else.
import { request } from "../pda/api.js";
import { poll } from "../pda/link.js";
import { recall, remember } from "../pda/memory.js";
import { addEntryKind, submit, waiting, withdraw } from "../pda/outbox.js";
import { currentFix, secondsSinceFix } from "../pda/position.js";
import { metersTo } from "../pda/ranges.js";
import { keepField, onMessage } from "../pda/registry.js";
import { state, update, watch } from "../pda/state.js";

/** @typedef {{cancel: true} | {cancel: false, text: string}} Wish */

const RETRY_MS = 3000;
const MOVED_METERS = 25;

const CANCEL = "sos/cancel";

let isMoving = false;
// A call that waited tells where the player was then.
let isPlaceOld = false;
/** @type {import("../pda/types").Fix | null} */
let placeSent = null;

export const isOpen = () => ["open", "taken"].includes(state.sos?.state);

/** @returns {{fix: import("../pda/types").Fix, at: number} | null} however old, since it beats none */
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

/** @param {any} call @param {import("../pda/types").Entry} entry */
function outcome(call, { route, body, isLate }) {
  poll();
  if (route === CANCEL) {
    if (isOpen()) update({ sos: { ...state.sos, state: "closed", withdrawn: true } });
    return isLate ? gettext("You cancelled your call") : "";
  }
  // Of a call that it knows, the socket may already have told something newer.
  update({ sos: state.sos?.id === call.id ? { ...state.sos, text: call.text } : call });
  [placeSent, isPlaceOld] = [body.latitude === undefined ? null : body, isLate];
  sendMove();
  return isLate ? gettext("Your call for help has arrived.") : "";
}

/** After the end, the server stores no other fix. */
async function sendMove() {
  const fix = currentFix();
  if (isMoving || !fix || !isOpen() || !(state.game?.ended || isPlaceOld)) return;
  const isNews = !placeSent || metersTo(placeSent) > MOVED_METERS || fix.accuracy < placeSent.accuracy / 2;
  isMoving = true;
  if (!isNews) isPlaceOld = false;
  else if ((await request("sos/position", { ...fix, triedAt: Date.now() })).ok)
    [placeSent, isPlaceOld] = [fix, false];
  isMoving = false;
}

/** @param {Wish} wish */
export function want(wish) {
  for (const entry of waiting("sos")) if ((entry.route === CANCEL) !== wish.cancel) withdraw(entry);
  if (wish.cancel)
    return submit({ kind: "sos", route: CANCEL, label: gettext("It was a mistake: I need no help") });
  const body = { text: wish.text, ...placeFields() };
  return submit({ kind: "sos", route: "sos", body, label: gettext("Call for help"), id: wish.text });
}

function showWish() {
  const last = waiting("sos").pop();
  update({ sosWish: last ? { cancel: last.route === CANCEL, text: last.body.text } : null });
}

addEntryKind("sos", { outcome, urgent: true, quiet: true });
keepField("sos");
onMessage("sos", ({ sos }) => update({ sos }));
// A PDA from before the outbox kept its own.
if (recall("unsent call")) {
  want(recall("unsent call"));
  remember("unsent call", null);
}
watch(["outbox"], showWish);
watch(["fix"], keepPlace);
setInterval(() => {
  keepPlace();
  sendMove();
}, RETRY_MS);
