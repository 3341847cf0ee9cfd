// The GM's API. A write is sent again, under its key, until the server has answered it.
import { ask } from "../world/dialog.js";
import { byId, fill, h } from "../world/dom.js";
import { fetchJson, newKey } from "../world/http.js";

/**
 * @typedef {Pick<import("../world/http.js").Reply, "status" | "body">} Answer
 * @typedef {{method: string, route: string, body?: object, key: string, label: string, at: number}} Write
 */

const bar = byId("crew-bar");
export const slug = bar.dataset.game ?? "";

// Each try waits longer, so that a link that is only slow gets through in the end.
const TIMEOUTS_MS = [4000, 8000, 15_000, 30_000];
const RETRY_MS = 1000;
const TELL_AFTER_MS = 1000;
// For so long, doing the same again means "did it work?". Later it is a new action.
const UNANSWERED_MS = 10 * 60_000;
// These say nothing of the request itself.
const PASSING_STATUSES = [408, 429, 502, 503, 504];
const STORED = `unconfirmed writes of ${slug}`;

/** @type {Map<Write, {answer: Promise<any>, stop: () => void}>} */
const pending = new Map();
/** @type {Write | null} The last one that ended with no clear answer. */
let inDoubt = null;
// The words on the button that was last pressed, which name the action to the GM.
let pressed = "";

/** One try. @param {string} route @param {import("../world/http.js").Options} [options] */
export const fetchApi = (route, options) =>
  fetchJson(`/api/admin/${route}`, { ...options, headers: { "X-Game": slug } });

/** In the background, so a failure is not told. @param {string} route @param {number} [timeout] */
export async function read(route, timeout) {
  const answer = await fetchApi(route, { timeout });
  return answer?.ok ? answer.body : null;
}

export const signInLink = () => h("a", { href: `/admin/?_game=${slug}` }, gettext("Sign in"));

/** Its body, or null once the GM has been told what went wrong. @param {Answer | null} answer */
async function bodyOf(answer) {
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

/** So that the tab's next page carries on with them. */
function savePending() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify([...pending.keys()]));
  } catch {
    // A photo may be too large for it. Leaving the page still warns.
  }
}

/** @param {Write} write @param {() => boolean} isWanted */
async function keepSending({ method, route, body, key }, isWanted) {
  for (let tries = 0; isWanted(); tries++) {
    const timeout = TIMEOUTS_MS[Math.min(tries, TIMEOUTS_MS.length - 1)];
    const answer = await fetchApi(route, { method, body, key, timeout });
    // Only a POST is known again by its key. An earlier try has deleted this.
    if (tries && method === "DELETE" && answer?.status === 404) return { status: 204, body: {} };
    if (answer && !PASSING_STATUSES.includes(answer.status)) return answer;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  return null;
}

/** @param {Write} write */
function start(write) {
  let stop = () => {};
  /** @type {Promise<null>} */
  const stopped = new Promise((resolve) => (stop = () => resolve(null)));
  const label = write.label || gettext("Your last action");
  const line = h(
    "p",
    { class: "unconfirmed", role: "alert" },
    h("span", {}, fill(gettext("%(action)s: not confirmed. This page keeps trying."), { action: label })),
    h("button", { type: "button", onclick: stop }, gettext("Stop trying")),
  );
  const telling = setTimeout(() => bar.prepend(line), TELL_AFTER_MS);
  let isWanted = true;
  const answer = Promise.race([keepSending(write, () => isWanted), stopped]).then((last) => {
    isWanted = false;
    clearTimeout(telling);
    line.remove();
    const isOutdated = !pending.delete(write);
    savePending();
    inDoubt = !last || last.status >= 500 ? write : null;
    return isOutdated ? null : bodyOf(last);
  });
  pending.set(write, { answer, stop });
  savePending();
  return answer;
}

/**
 * Calls the GM's API. If that fails, the GM is told why and the answer is null.
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(method, route, body) {
  if (method === "GET") return bodyOf(await fetchApi(route, { timeout: TIMEOUTS_MS[2] }));
  const isSame = (/** @type {Write} */ one) =>
    JSON.stringify([one.method, one.route, one.body]) === JSON.stringify([method, route, body]);
  for (const [earlier, { answer, stop }] of pending) {
    if (isSame(earlier)) return answer;
    // An earlier move of the same thing must not arrive after this one.
    if (method === "PATCH" && earlier.method === method && earlier.route === route && pending.delete(earlier))
      stop();
  }
  const key = inDoubt && isSame(inDoubt) && Date.now() - inDoubt.at < UNANSWERED_MS ? inDoubt.key : newKey();
  return start({ method, route, body, key, label: pressed, at: Date.now() });
}

addEventListener(
  "click",
  ({ target }) => {
    if (target instanceof Element) pressed = target.closest("button")?.textContent ?? pressed;
  },
  true,
);
addEventListener("beforeunload", (event) => {
  if (bar.querySelector(".unconfirmed")) event.preventDefault();
});
for (const write of JSON.parse(sessionStorage.getItem(STORED) ?? "[]"))
  if (Date.now() - write.at < UNANSWERED_MS) start(write);
