// The service worker outside /pda/. With no signal it sends `/` and a known join link on to the stored PDA.
// It stores nothing, and leaves every other request alone.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PLAYER_CACHE = "player";
// Longer than for a reload, since a join link may also have to renew the sign-in.
const PATIENCE_MS = 2000;

/** @param {RequestInfo} request */
const stored = (request) => caches.match(request, { cacheName: PLAYER_CACHE, ignoreVary: true });

/** The address of the PDA that this token opens, if its player is on this phone. @param {string} token */
async function pdaOf(token) {
  if (!(await caches.has(PLAYER_CACHE))) return null;
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(token)));
  const digest = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  for (const request of await (await caches.open(PLAYER_CACHE)).keys()) {
    const { pathname, search } = new URL(request.url);
    if (pathname === "/pda/link" && (await (await stored(request))?.text()) === digest)
      return `/pda/${search}`;
  }
  return null;
}

/** @param {Request} request @param {string} [token] */
async function liveElsePda(request, token) {
  const live = fetch(request);
  const address = token ? await pdaOf(token) : "/pda/";
  if (!address || !(await stored(address))) return live;
  const onward = Response.redirect(new URL(address, location.origin));
  return Promise.race([
    live.then((response) => (response.status >= 500 ? onward : response)).catch(() => onward),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, onward)),
  ]);
}

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode !== "navigate" || request.method !== "GET") return;
  const entrance = new URL(request.url).pathname.match(/^\/(?:join\/([^/]+)\/?)?$/);
  if (entrance) event.respondWith(liveElsePda(request, entrance[1]));
});
