// Timed messages that the phone stores. With no signal, each stands in for the real one from its time on.
import { fill } from "../../world/dom.js";
import { serverNow } from "../clock/steady-clock.js";
import { request } from "../connection/api.js";
import { isLinked } from "../obstacles.js";
import { showLoss } from "../screen/notices.js";
import { state, update, watch } from "../state.js";
import { recall, remember } from "../storage/memory.js";

/**
 * @typedef {import("../types").InboxMessage} InboxMessage
 * @typedef {{id: string, text: string, urgent: boolean, at: string}} Planned
 * @typedef {{version: string, teamId: string, messages: Planned[]}} Plan
 */

const RETRY_MS = 5000;

/** @type {Plan} */
let plan = recall("planned messages") ?? { version: "", teamId: "", messages: [] };
/** @type {InboxMessage[]} Newest first. Their ids are negative, so that none is a real message's. */
let standIns = recall("stand-ins") ?? [];
let isAsking = false;

const teamId = () => state.player?.team?.id ?? "";
const version = () => state.game?.plannedMessagesVersion ?? "";
const isRunning = () => Boolean(state.game && !state.game.paused && !state.game.ended);

export const hasWholePlan = () => plan.version === version() && (!plan.version || plan.teamId === teamId());

export const shownStandIns = () => (isRunning() ? standIns : []);

/** @param {InboxMessage[]} kept */
function keepStandIns(kept) {
  standIns = kept;
  remember("stand-ins", kept);
  update({ standIns });
}

/** @param {number[]} ids */
export const readStandIns = (ids) =>
  keepStandIns(standIns.map((one) => (ids.includes(one.id) ? { ...one, read: true } : one)));

/** Drops those whose real message has come. @param {InboxMessage[]} received @returns {number[]} the ids of the real ones that have thus been read */
export function replaceStandIns(received) {
  const realOf = (/** @type {InboxMessage} */ { plannedId }) =>
    received.find((one) => one.plannedId === plannedId);
  const replaced = standIns.filter(realOf);
  if (replaced.length) keepStandIns(standIns.filter((one) => !replaced.includes(one)));
  return replaced.flatMap((one) => (one.read && realOf(one)?.id) || []);
}

/** Those that are no longer planned: they have been sent, or never will be. */
export const unplannedStandIns = () =>
  standIns.filter(({ plannedId }) => !plan.messages.some(({ id }) => id === plannedId));

/** @param {InboxMessage[]} unplanned as they were before `received` was read @param {InboxMessage[]} received */
export function withdrawStandIns(unplanned, received) {
  const unsent = standIns.filter((one) => unplanned.some(({ id }) => id === one.id));
  if (!unsent.length) return;
  keepStandIns(standIns.filter((one) => !unsent.includes(one)));
  for (const { text, sentAt } of unsent) {
    // The GMs have moved it, or sent its words by hand.
    if (received.some((one) => one.text === text && Date.parse(one.sentAt) >= Date.parse(sentAt))) continue;
    showLoss(
      fill(gettext("The game masters did not send this planned message. Ignore it: %(text)s"), { text }),
    );
  }
}

function showDue() {
  if (state.link !== "offline" || !isRunning() || plan.teamId !== teamId()) return;
  for (const { id, text, urgent, at } of plan.messages) {
    if (Date.parse(at) > serverNow() || [...standIns, ...state.inbox].some((one) => one.plannedId === id))
      continue;
    const number = Math.min(0, ...standIns.map((one) => one.id)) - 1;
    const standIn = { id: number, plannedId: id, text, urgent, sentAt: at, read: false, early: false };
    keepStandIns([{ ...standIn, isUnconfirmed: true }, ...standIns]);
  }
}

async function fetchPlan() {
  if (isAsking || !isLinked() || hasWholePlan()) return;
  const wanted = { version: version(), teamId: teamId() };
  isAsking = true;
  const answer = wanted.version ? await request("planned-messages") : null;
  isAsking = false;
  if (answer && !answer.ok) return;
  plan = { ...wanted, messages: answer?.body.items ?? [] };
  remember("planned messages", plan);
  update({ standIns }, { force: true });
  // It may have changed again meanwhile.
  fetchPlan();
}

export function startPlannedMessages() {
  watch(["game", "player", "link"], fetchPlan);
  setInterval(fetchPlan, RETRY_MS);
  setInterval(showDue, 1000);
  addEventListener("storage", ({ key }) => {
    if (key?.endsWith(" stand-ins")) update({ standIns: (standIns = recall("stand-ins") ?? []) });
  });
}
