// Tells of what enters or leaves the bag, such as a GM's gift. It reads the bag itself, so it works on a
// socket, on polling and after a time with no signal alike.
import { fill } from "../world/dom.js";
import { recall, remember } from "./memory.js";
import { showNews } from "./notices.js";
import { state, watch } from "./state.js";

/** @typedef {import("./types").BagSlot} BagSlot */

const DISCARDS_KEPT = 20;

/** @type {BagSlot[] | null} */
let known = null;

/** @returns {string[]} */
const discarded = () => recall("discarded") ?? [];

/** What the player throws away is no news to them. @param {BagSlot} entry */
export const expectDiscard = (entry) =>
  remember("discarded", [...discarded(), entry.id].slice(-DISCARDS_KEPT));

/** @param {BagSlot[]} entries @param {BagSlot[]} others */
const notAmong = (entries, others) => entries.filter(({ id }) => !others.some((other) => other.id === id));

function compare() {
  if (!state.player) return;
  const [before, now] = [known ?? state.inventory, state.inventory];
  known = now;
  for (const { id, name } of notAmong(before, now))
    if (!discarded().includes(id)) showNews(fill(gettext("%(name)s is no longer in your bag."), { name }));
  // A pickup announces itself in the same words, so the two show as one.
  for (const { name } of notAmong(now, before)) showNews(fill(gettext("%(name)s is in your bag."), { name }));
}

export const startBagNews = () => watch(["player", "inventory"], compare);
