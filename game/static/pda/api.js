import { byId, csrfToken } from "../world/dom.js";
import { showRefusal } from "./notices.js";

const TIMEOUT_MS = 8000;

export const playerId = byId("pda").dataset.player ?? "";
/** The code of an answer that never came: the request may or may not have arrived. */
export const NO_ANSWER = "NO_ANSWER";

/**
 * @param {string} route under /api/
 * @param {object} [body] sent by POST; without it, a GET
 * @returns {Promise<import("./types").Answer>}
 */
export async function request(route, body) {
  try {
    const response = await fetch(`/api/${route}`, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
        "X-Player": playerId,
      },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.status === 401) location.reload();
    if (response.status >= 500) throw new Error(response.statusText);
    const answer = await response.json();
    return response.ok ? { ok: true, body: answer } : { ok: false, ...answer.error };
  } catch {
    return { ok: false, code: NO_ANSWER, message: gettext("No signal. Try again in a moment.") };
  }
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
