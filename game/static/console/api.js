import { byId, csrfToken, h, newKey, timeoutSignal, withRetries } from "../world/dom.js";
import { ask } from "../world/dialog.js";

export const slug = byId("console").dataset.game ?? "";

// For so long, doing the same again means "did it work?". Later it is a new action.
const UNANSWERED_MS = 10 * 60_000;
const TIMEOUT_MS = 5000;

/** @type {{request: string, key: string, at: number} | null} The last write, until it is answered. */
let unanswered = null;

/**
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @param {string} [key]
 * @returns {Promise<{status: number, body: any} | null>}
 */
async function send(method, route, body, key) {
  try {
    const response = await fetch(`/api/admin/${route}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
        "X-Game": slug,
        ...(key && { "Idempotency-Key": key }),
      },
    });
    return { status: response.status, body: response.status === 204 ? {} : await response.json() };
  } catch {
    return null;
  }
}

/**
 * A repeat of the last POST, while that has no answer, goes with the same key.
 * @param {string} route
 * @param {object} [body]
 */
async function post(route, body) {
  const request = JSON.stringify([route, body]);
  if (unanswered?.request !== request || Date.now() - unanswered.at > UNANSWERED_MS)
    unanswered = { request, key: newKey(), at: Date.now() };
  const action = unanswered;
  const answer = await withRetries(() => send("POST", route, body, action.key));
  if (answer && answer.status < 500 && unanswered === action) unanswered = null;
  return answer;
}

/** In the background, so a failure is not told. @param {string} route */
export const read = (route) =>
  fetch(`/api/admin/${route}`, { headers: { "X-Game": slug }, signal: timeoutSignal(TIMEOUT_MS) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);

export const signInLink = () => h("a", { href: `/admin/?_game=${slug}` }, gettext("Sign in"));

/**
 * Calls the GM's API. If that fails, the GM is told why and the answer is null.
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(method, route, body) {
  if (method !== "GET" && method !== "POST") unanswered = null;
  const answer = await (method === "POST" ? post(route, body) : send(method, route, body));
  if (answer && answer.status < 300) return answer.body;
  if (answer?.status === 401) {
    const content = [h("p", {}, gettext("Nothing was done."), " ", signInLink())];
    await ask({ title: gettext("You are signed out."), content });
    return null;
  }
  const error = answer?.body?.error;
  const problem = error
    ? Object.values(error.fields ?? [error.message])
        .flat()
        .join(" ")
    : gettext("The server does not answer. It may or may not have been done.");
  await ask({ title: gettext("That did not work"), content: [h("p", {}, problem)] });
  return null;
}
