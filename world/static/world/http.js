// The HTTP client of the PDA, the console and the actor's page.

/**
 * @typedef {object} Options
 * @property {string} [method] POST with a body, and GET without, unless this says otherwise
 * @property {object} [body]
 * @property {Record<string, string>} [headers]
 * @property {string} [key] its Idempotency-Key
 * @property {number} [timeout] in milliseconds
 * @property {RequestCache} [cache]
 *
 * @typedef {{ok: boolean, status: number, retryAfter: number, body: any}} Reply a failure's body may be null
 */

const TIMEOUT_MS = 8000;
const RETRY_PAUSES_MS = [400, 1500];
const RETRY_WITHIN_MS = 10_000;

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** For `Idempotency-Key`. Pages on plain HTTP have no `crypto.randomUUID`. */
export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );

/** `AbortSignal.timeout`, which the oldest phones lack. @param {number} milliseconds */
export function timeoutSignal(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

/**
 * One try. It never throws: with no answer in time, or a success that is not JSON, it gives null.
 * @param {string} url
 * @param {Options} [options]
 * @returns {Promise<Reply | null>}
 */
export async function fetchJson(url, { body, key, timeout = TIMEOUT_MS, ...options } = {}) {
  const method = options.method ?? (body ? "POST" : "GET");
  const headers = {
    ...options.headers,
    ...(method !== "GET" && { "Content-Type": "application/json", "X-CSRFToken": csrfToken() }),
    ...(key && { "Idempotency-Key": key }),
  };
  try {
    const request = { ...options, method, headers, body: body && JSON.stringify(body) };
    const response = await fetch(url, { ...request, signal: timeoutSignal(timeout) });
    const { ok, status } = response;
    const json = status === 204 ? Promise.resolve({}) : response.json();
    const retryAfter = Number(response.headers.get("Retry-After"));
    return { ok, status, retryAfter, body: await (ok ? json : json.catch(() => null)) };
  } catch {
    return null;
  }
}

/**
 * Sends again, a few times, what got no answer. Only for requests that are safe to repeat.
 * @template Answer
 * @param {() => Promise<Answer | null>} send gives null for no answer
 */
export async function withRetries(send) {
  const startedAt = performance.now();
  let answer = await send();
  for (const pause of RETRY_PAUSES_MS) {
    if (answer || !navigator.onLine || performance.now() - startedAt > RETRY_WITHIN_MS) break;
    await new Promise((resolve) => setTimeout(resolve, pause));
    answer = await send();
  }
  return answer;
}
