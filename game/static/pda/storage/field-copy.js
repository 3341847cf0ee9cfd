// Fills in, in the background, the circles of a large field that are out of view, for when there is no signal.
import { send } from "../connection/api.js";
import { hold, isRemembered, mapOf, markersOf } from "../connection/held-markers.js";
import { recall, remember } from "./memory.js";
import { isLinked } from "../obstacles.js";
import { state, update, watch } from "../state.js";

const [FIRST_MS, RETRY_MS, RENEW_MS] = [20_000, 60_000, 10 * 60_000];
// The whole field takes a while on a weak link.
const TIMEOUT_MS = 60_000;
// What fits into a request.
const MOST_NAMED = 9000;

/** @type {{audience: string, at: number} | null} */
let copied = null;
let [timer, isCopying] = [0, false];

export const hasWholeField = () => !state.view?.cells || copied?.audience === state.view.audience;

async function copy() {
  const held = hold((marker) => marker.cell, MOST_NAMED);
  const answer = await send("circles", { cursor: held.cursor }, undefined, TIMEOUT_MS);
  if (!answer?.ok || answer.body.audience !== state.view?.audience) return;
  const elsewhere = markersOf(answer.body, held).filter((marker) => isRemembered(marker));
  const live = [...state.markers.values()].filter((marker) => !isRemembered(marker));
  copied = { audience: answer.body.audience, at: Date.now() };
  update({ markers: mapOf([...elsewhere, ...live]) });
  remember("field copied", copied);
}

/** At a random moment, so that a field full of phones does not ask in step. @param {number} within */
function copyIfDue(within) {
  if (!state.view?.cells || copied?.audience !== state.view.audience) copied = null;
  const isFresh = copied && Math.abs(Date.now() - copied.at) < RENEW_MS;
  if (timer || isCopying || isFresh || !state.view?.cells || !isLinked()) return;
  timer = setTimeout(async () => {
    [timer, isCopying] = [0, true];
    await copy();
    isCopying = false;
  }, within * Math.random());
}

export function startFieldCopy() {
  copied = recall("state") && recall("field copied");
  watch(["view", "link"], () => copyIfDue(FIRST_MS));
  setInterval(() => copyIfDue(RETRY_MS), RETRY_MS);
}
