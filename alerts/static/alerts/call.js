// The player's call for help. What they want sent is kept on the phone until the server has answered.
import { request } from "../pda/api.js";
import { recall, remember } from "../pda/memory.js";
import { currentFix, secondsSinceFix } from "../pda/position.js";
import { metersTo } from "../pda/ranges.js";
import { keepField, onMessage } from "../pda/registry.js";
import { state, update, watch } from "../pda/state.js";

/** @typedef {{cancel: true} | {cancel: false, text: string}} Wish */

const RETRY_MS = 3000;
const MOVED_METERS = 25;

let isSending = false;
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

/** @param {Wish | null} wish */
function setWish(wish) {
  remember("unsent call", wish);
  update({ sosWish: wish });
}

/** @param {Wish} wish */
async function sendWish(wish) {
  const before = state.sos;
  // The time makes each try a new request, which carries the place as it is now.
  const answer = await (wish.cancel
    ? request("sos/cancel", { triedAt: Date.now() })
    : request("sos", { text: wish.text, ...placeFields(), triedAt: Date.now() }));
  if (!answer.ok) return;
  if (wish.cancel && isOpen()) update({ sos: { ...state.sos, state: "closed", withdrawn: true } });
  // The socket may already have told something newer of this call.
  if (!wish.cancel && (state.sos === before || state.sos?.id !== answer.body.id))
    update({ sos: answer.body });
  placeSent = currentFix();
  if (state.sosWish === wish) setWish(null);
}

/** After the end, the server stores no other fix. */
async function sendMove() {
  const fix = currentFix();
  if (!fix || !isOpen() || !state.game?.ended) return;
  const isNews = !placeSent || metersTo(placeSent) > MOVED_METERS || fix.accuracy < placeSent.accuracy / 2;
  if (isNews && (await request("sos/position", { ...fix, triedAt: Date.now() })).ok) placeSent = fix;
}

async function send() {
  if (isSending) return;
  isSending = true;
  const wish = state.sosWish;
  await (wish ? sendWish(wish) : sendMove()).finally(() => (isSending = false));
  if (state.sosWish && state.sosWish !== wish) send();
}

/** @param {Wish} wish */
export function want(wish) {
  setWish(wish);
  send();
}

keepField("sos");
onMessage("sos", ({ sos }) => update({ sos }));
update({ sosWish: recall("unsent call") });
watch(["fix"], keepPlace);
watch(["link"], send);
addEventListener("online", send);
// Another tab may have sent it, or taken it back.
addEventListener(
  "storage",
  ({ key }) => key?.endsWith("unsent call") && update({ sosWish: recall("unsent call") }),
);
setInterval(() => {
  keepPlace();
  send();
}, RETRY_MS);
