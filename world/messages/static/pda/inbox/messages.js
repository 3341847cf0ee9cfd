// Keeps every GM's message on the phone, and tells the server which have been read.
import { request } from "../connection/api.js";
import { recall, remember } from "../storage/memory.js";
import { addEntryKind, submit, waiting } from "../outbox.js";
import { playerId, state, update, watch } from "../state.js";
import {
  readStandIns,
  replaceStandIns,
  shownStandIns,
  startPlannedMessages,
  unplannedStandIns,
  withdrawStandIns,
} from "./planned.js";

/** @typedef {import("../types").InboxMessage} InboxMessage */

const RETRY_MS = 5000;
// The snapshot holds only so many.
const LAST_MESSAGES = 5;
const PAGE_SIZE = 200;

/** Read on this phone, which the server may not know yet. */
const readHere = new Set(waiting("receipt").map((entry) => Number(entry.id)));
// Until then, only the server can tell whether a message is from before the player's first visit.
let hasHeard = Boolean(recall("inbox"));
let [mayLackSome, busy] = [true, false];
/** @type {string | undefined} */
let teamId;
/** @type {InboxMessage[]} What the server has sent. `state.inbox` adds those shown from the plan. */
let received = recall("inbox") ?? [];

const publish = () => update({ inbox: [...shownStandIns(), ...received] });

/** @param {InboxMessage[]} messages */
function keep(messages) {
  replaceStandIns(messages).forEach(sendReceipt);
  received = messages.map(asKnownHere).sort((a, b) => b.id - a.id);
  remember("inbox", received);
  publish();
}

/** With what only this phone knows. @param {InboxMessage} message */
const asKnownHere = (message) => ({
  ...message,
  read: message.read || readHere.has(message.id) || message.sender?.id === playerId,
});

function takeLastMessages() {
  if (!state.game) return;
  const known = new Set(received.map((message) => message.id));
  const fresh = state.messages.filter((message) => message.sentAt && !known.has(message.id));
  if (fresh.length >= LAST_MESSAGES) mayLackSome = true;
  const early = !hasHeard;
  hasHeard = true;
  keep([...received, ...fresh.map((message) => ({ ...message, read: false, early }))]);
  if (fresh.length) catchUp();
}

/** The messages of the team that they have left go, and those of the new one come. */
function followTeam() {
  if (state.player?.team?.id === teamId) return;
  [teamId, mayLackSome] = [state.player?.team?.id, true];
  catchUp();
}

async function fetchAll() {
  const before = new Set(received.map((message) => message.id));
  /** @type {Map<number, InboxMessage>} */
  const all = new Map();
  for (let offset = 0, count = 1; offset < count; offset += PAGE_SIZE) {
    const answer = await request(`messages?limit=${PAGE_SIZE}&offset=${offset}`);
    if (!answer.ok) return false;
    for (const message of answer.body.items) all.set(message.id, message);
    count = answer.body.count;
  }
  hasHeard = true;
  keep([...all.values(), ...received.filter(({ id }) => !before.has(id) && !all.has(id))]);
  return true;
}

/** @param {number} id */
function sendReceipt(id) {
  if (readHere.has(id)) return;
  readHere.add(id);
  submit({ kind: "receipt", route: `messages/${id}/read`, label: gettext("Read receipt"), id: String(id) });
}

async function catchUp() {
  if (busy || !["live", "polling"].includes(state.link)) return;
  busy = true;
  const unplanned = unplannedStandIns();
  if (mayLackSome || unplanned.length) {
    // Cleared first, since a gap may open while the answer is on its way.
    mayLackSome = false;
    if (await fetchAll()) withdrawStandIns(unplanned, received);
    else mayLackSome = true;
  }
  busy = false;
}

/** @param {number[]} ids */
export function confirmMessages(ids) {
  if (ids.some((id) => id < 0)) readStandIns(ids);
  ids.filter((id) => id > 0).forEach(sendReceipt);
  keep(received);
}

/** @param {number} id @param {string} text */
export function replyTo(id, text) {
  submit({ kind: "reply", route: `messages/${id}/reply`, body: { text }, label: gettext("Your answer") });
  confirmMessages([id]);
}

/** @param {unknown} _answer @param {import("../types").Entry} entry */
function keepReply(_answer, { route, body }) {
  const { text } = /** @type {{text: string}} */ (body);
  /** @param {InboxMessage} one */
  const isAnswered = (one) =>
    route === `messages/${one.id}/reply` && one.replies?.[one.replies.length - 1] !== text;
  keep(received.map((one) => (isAnswered(one) ? { ...one, replies: [...(one.replies ?? []), text] } : one)));
  return gettext("Your answer has reached the game master.");
}

/** What the player has confirmed in another tab. */
function followOtherTabs() {
  /** @type {InboxMessage[]} */
  const stored = recall("inbox") ?? [];
  const read = new Set(stored.filter((message) => message.read).map((message) => message.id));
  const ids = received.filter((one) => !one.read && read.has(one.id)).map((one) => one.id);
  for (const id of ids) readHere.add(id);
  if (ids.length) keep(received);
}

export function startMailbox() {
  addEntryKind("receipt", { outcome: () => "", refusal: () => "", urgent: true, quiet: true });
  addEntryKind("reply", { outcome: keepReply, urgent: true });
  watch(["standIns"], publish);
  startPlannedMessages();
  watch(["messages", "game"], takeLastMessages);
  watch(["player"], followTeam);
  watch(["link", "standIns"], catchUp);
  setInterval(catchUp, RETRY_MS);
  addEventListener("storage", (event) => event.key?.endsWith(" inbox") && followOtherTabs());
}
