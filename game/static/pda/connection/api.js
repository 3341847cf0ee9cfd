import { fetchJson, newKey, withRetries } from "../../world/http.js";
import { showRefusal } from "../screen/notices.js";
import { playerId, state } from "../state.js";

const SIGN_OUT_MS = 15_000;
// For so long, doing the same again means "did it work?". Later it is a new action.
const UNANSWERED_MS = 10 * 60_000;
const FIX_FIELDS = ["latitude", "longitude", "accuracy"];

/** The code of an answer that never came: the request may or may not have arrived. */
export const NO_ANSWER = "NO_ANSWER";

/** The code of an answer that says only that the server failed on this request. An outage is no answer. */
export const SERVER_FAULT = "SERVER_FAULT";

/** @typedef {{route: string, target: string, key: string, body: object, at: number}} Action */

const STORE = `unanswered actions of ${playerId}`;
/** @type {Action[]} Also in storage, since a scanned code opens the PDA anew. */
let unanswered = [];
try {
  unanswered = JSON.parse(localStorage.getItem(STORE) ?? "[]");
} catch {
  // Without storage they last as long as the page.
}

/** @param {Action[]} actions */
function setUnanswered(actions) {
  unanswered = actions;
  try {
    if (actions.length) localStorage.setItem(STORE, JSON.stringify(actions));
    else localStorage.removeItem(STORE);
  } catch {
    // As above.
  }
}

/**
 * Another verb on the same subject may undo an action, as `rooms/leave` does `rooms/7/enter`.
 * @param {string} route
 * @param {string} earlier
 */
function supersedes(route, earlier) {
  const [now, before] = [route, earlier].map((one) => one.split("?")[0].split("/"));
  return now[0] === before[0] && now.pop() !== before.pop();
}

/**
 * The unanswered action that this one repeats, wherever the player now stands, or else a new one.
 * @param {string} route
 * @param {object} body
 */
function actionFor(route, body) {
  const target = JSON.stringify(Object.entries(body).filter(([name]) => !FIX_FIELDS.includes(name)));
  const open = unanswered.filter(
    (one) => Date.now() - one.at < UNANSWERED_MS && !supersedes(route, one.route),
  );
  const repeated = open.find((one) => one.route === route && one.target === target);
  const action = repeated ?? { route, target, key: newKey(), body, at: Date.now() };
  setUnanswered(repeated ? open : [...open, action]);
  return action;
}

let signingOutUntil = 0;

export const isSigningOut = () => performance.now() < signingOutUntil;

/** Once, since a second reload would cut a slow first one short. */
export function showSignIn() {
  if (isSigningOut()) return;
  signingOutUntil = performance.now() + SIGN_OUT_MS;
  // Plain /pda/ would open the next player's PDA, and without `live` the worker may give the stored page.
  history.replaceState(null, "", `/pda/?player=${playerId}&live${location.hash}`);
  location.reload();
}

/** @param {string} route @param {import("../../world/http.js").Options} options */
export const fetchApi = (route, options) =>
  fetchJson(`/api/${route}`, { ...options, headers: { "X-Player": playerId } });

/** A proxy answers 502 or 504 in an outage too, but then the link is down. @param {number} status */
export const isFault = (status) =>
  status >= 500 && status !== 503 && ["live", "polling"].includes(state.link);

/**
 * Like `send`, for a queue, which must tell a request that the server fails on from an outage.
 * @param {string} route
 * @param {object} [body]
 * @param {string} [key]
 * @param {number} [timeout]
 * @returns {Promise<import("../types").Answer | null>}
 */
export async function sendQueued(route, body, key, timeout) {
  const reply = await fetchApi(route, { body, key, timeout });
  if (!reply) return null;
  const { ok, status, retryAfter } = reply;
  if (status === 401) showSignIn();
  if (isFault(status)) return { ok: false, code: SERVER_FAULT, message: "", status };
  if (!reply.body || status >= 500) return null;
  return ok ? { ok, body: reply.body } : { ok, ...reply.body.error, status, retryAfter };
}

/**
 * One try, which gives null for no answer.
 * @param {string} route
 * @param {object} [body]
 * @param {string} [key]
 * @param {number} [timeout]
 * @returns {Promise<import("../types").Answer | null>}
 */
export async function send(route, body, key, timeout) {
  const answer = await sendQueued(route, body, key, timeout);
  return answer && !answer.ok && answer.code === SERVER_FAULT ? null : answer;
}

/** @param {Action} action */
async function sendAction(action) {
  const answer = await withRetries(() => send(action.route, action.body, action.key));
  // Being told to slow down says nothing of an earlier try.
  if (answer && (answer.ok || answer.code !== "RATE_LIMITED"))
    setUnanswered(unanswered.filter((one) => one !== action));
  return answer;
}

/**
 * Every POST but a poll carries a key, so that it takes effect once however often it is sent.
 * @param {string} route under /api/
 * @param {object} [body] sent by POST; without it, a GET
 * @returns {Promise<import("../types").Answer>}
 */
export async function request(route, body) {
  const answer = await (body && route !== "sync" ? sendAction(actionFor(route, body)) : send(route, body));
  return answer ?? { ok: false, code: NO_ANSWER, message: gettext("No signal. Try again in a moment.") };
}

/**
 * Something that the player does. If it is refused, they are told why.
 * @param {string} route
 * @param {object} [body]
 */
export async function act(route, body = {}) {
  const answer = await request(route, body);
  if (!answer.ok) showRefusal(answer.message);
  return answer;
}
