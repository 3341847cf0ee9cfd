// Tells of what enters or leaves the bag, such as a GM's gift. It reads the bag itself, so it works on a
// socket, on polling and after a time with no signal alike.
import { fill } from "../world/dom.js";
import { recall, remember } from "./storage/memory.js";
import { showNews } from "./screen/notices.js";
import { state, watch } from "./state.js";

/** @typedef {import("./types").BagSlot} BagSlot */

const MOST_KEPT = 500;

/** @type {BagSlot[] | null} */
let known = null;
/** @type {string | null | undefined} */
let knownResetAt;

/** @returns {string[]} */
const givenUp = () => recall("discarded") ?? [];

/** @param {string[]} ids */
function forget(ids) {
  const kept = givenUp().filter((id) => !ids.includes(id));
  if (kept.length < givenUp().length) remember("discarded", kept);
}

/**
 * What the player discards, sells or uses is no news to them. If the server says no or nothing, its going is news again.
 * @param {string[]} ids of entries in the bag
 * @param {() => Promise<import("./types").Answer>} send
 */
export async function giveUp(ids, send) {
  remember("discarded", [...givenUp(), ...ids].slice(-MOST_KEPT));
  const answer = await send();
  if (!answer.ok) forget(ids);
  return answer;
}

/** @param {BagSlot[]} entries @param {BagSlot[]} others */
const notAmong = (entries, others) => entries.filter(({ id }) => !others.some((other) => other.id === id));

function compare() {
  if (!state.player) return;
  // A reset is told once, and not item by item.
  if (knownResetAt !== state.game?.resetAt) [known, knownResetAt] = [null, state.game?.resetAt];
  const [before, now] = [known ?? state.inventory, state.inventory];
  known = now;
  for (const { id, name } of notAmong(before, now))
    if (!givenUp().includes(id)) showNews(fill(gettext("%(name)s is no longer in your bag."), { name }));
  // An item may come back under the same id.
  forget(notAmong(now, before).map(({ id }) => id));
  // A pickup announces itself in the same words, so the two show as one.
  for (const { name } of notAmong(now, before)) showNews(fill(gettext("%(name)s is in your bag."), { name }));
}

export const startBagNews = () => watch(["game", "player", "inventory"], compare);
