// The service worker. The server puts `self.SHELL` in front of this file.
// Online map tiles and the API are never touched: tile servers forbid storing ahead, and the API must be live.

const worker =
  /** @type {ServiceWorkerGlobalScope & {SHELL: {version: string, root: string, files: string[], optional: string[][]}}} */ (
    /** @type {unknown} */ (self)
  );
const SHELL_CACHE = `shell-${worker.SHELL.version}`;
// What belongs to the players who are signed in: their pages, the language, and the games' pictures.
const PLAYER_CACHE = "player";
// SOS must not wait for a link that connects and never answers.
const PATIENCE_MS = 250;
// For a PDA that has found itself signed out, and asks with `&live`.
const SIGN_IN_PATIENCE_MS = 10_000;

const MESSAGES = "/pda/messages.js";
// Stored only once a page asks, since most games use few of the systems.
const OPTIONAL = worker.SHELL.optional;

/** @param {RequestInfo} request @param {string} [cacheName] */
const stored = (request, cacheName) => caches.match(request, { cacheName, ignoreVary: true });

/** What names its version comes from the browser's own cache, with no request. @param {string[]} urls */
async function store(urls) {
  const cache = await caches.open(SHELL_CACHE);
  const copies = await Promise.all(urls.map((url) => stored(url, SHELL_CACHE)));
  await cache.addAll([...new Set(urls.filter((_url, index) => !copies[index]))]);
}

/**
 * A player's page for this version, once all that it names is stored. Null if they are signed out.
 * @param {string | null} player
 */
async function pageOf(player) {
  const page = await fetch(`/pda/?player=${player}&copy=${worker.SHELL.version}`);
  if (page.status === 401) return null;
  if (!page.ok) throw new Error(`The page cannot be stored: ${page.status}`);
  const text = await page.clone().text();
  await store(OPTIONAL.filter(([first]) => text.includes(`href="${first}"`)).flat());
  return page;
}

/** @param {Cache} cache */
const pagesIn = async (cache) => (await cache.keys()).filter(({ url }) => new URL(url).pathname === "/pda/");

/** The stored pages name the last version's code. Their successors wait in the shell until this worker takes over. */
async function install() {
  await store(worker.SHELL.files);
  const [players, shell] = [await caches.open(PLAYER_CACHE), await caches.open(SHELL_CACHE)];
  const addresses = await pagesIn(players);
  for (const { url } of addresses) {
    const old = await stored(url, PLAYER_CACHE);
    const page = old && (await pageOf(new URL(old.url).searchParams.get("player")));
    if (page) await shell.put(url, page);
  }
  if (addresses.length) await players.add(MESSAGES);
  await worker.skipWaiting();
}

async function takeOver() {
  const [players, shell] = [await caches.open(PLAYER_CACHE), await caches.open(SHELL_CACHE)];
  for (const { url } of await pagesIn(players)) {
    const page = await stored(url, SHELL_CACHE);
    await (page ? players.put(url, page) : players.delete(url, { ignoreVary: true }));
  }
  for (const { url } of await pagesIn(shell)) await shell.delete(url, { ignoreVary: true });
  for (const name of await caches.keys())
    if (name.startsWith("shell-") && name !== SHELL_CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {string} player */
async function storePage(player) {
  const cache = await caches.open(PLAYER_CACHE);
  const [page] = await Promise.all([pageOf(player), cache.add(MESSAGES)]);
  if (page) for (const url of ["/pda/", `/pda/?player=${player}`]) await cache.put(url, page.clone());
  return Boolean(page);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

worker.addEventListener("message", (event) => {
  const wanted = OPTIONAL.flat().filter((url) => event.data?.store?.includes(url));
  const work = event.data?.player ? storePage(event.data.player) : store(wanted);
  // After a failure, the page asks again when its link changes.
  event.waitUntil(work.catch(() => false).then((isDone) => event.ports[0]?.postMessage(isDone)));
});

/** @param {Request} request */
async function liveElseStored(request) {
  const [address, mustBeLive] = [request.url.replace("&live", ""), request.url.includes("&live")];
  const [live, old] = [fetch(request), await stored(address, PLAYER_CACHE)];
  if (!old) return live;
  const timeUp = new Promise((resolve) =>
    setTimeout(resolve, mustBeLive ? SIGN_IN_PATIENCE_MS : PATIENCE_MS, old),
  );
  return Promise.race([
    live.then((response) => (response.status >= 500 ? old : response)).catch(() => old),
    timeUp,
  ]);
}

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (pathname === "/pda/" || pathname === MESSAGES) {
    if (request.mode === "navigate" || request.destination) event.respondWith(liveElseStored(request));
  } else if (pathname.startsWith("/pda/code/")) {
    // A plug-in may name one of its stored pictures relative to its script.
    const asStatic = () => stored(pathname.replace(worker.SHELL.root, "/static/"), SHELL_CACHE);
    event.respondWith(stored(request).then(async (copy) => copy ?? (await asStatic()) ?? fetch(request)));
  } else if (pathname.startsWith("/maps/") && request.destination === "image") {
    const cacheName = `map ${pathname.split("/", 4).join("/")}/`;
    event.respondWith(stored(request, cacheName).then((response) => response ?? fetch(request)));
  } else if (
    [worker.SHELL.files, ...OPTIONAL].flat().includes(pathname) ||
    pathname.startsWith("/uploads/")
  ) {
    const cacheName = pathname.startsWith("/uploads/") ? PLAYER_CACHE : SHELL_CACHE;
    event.respondWith(stored(request, cacheName).then((response) => response ?? fetch(request)));
  }
});

worker.addEventListener("push", (event) => {
  const { title, body, tag, url, urgent } = event.data?.json() ?? {};
  const show = async () => {
    const silent = !urgent && (await caches.has("night"));
    const options = {
      body,
      tag,
      silent,
      renotify: true,
      requireInteraction: Boolean(urgent),
      icon: "/static/pda/icon-192.png",
      data: url,
    };
    await worker.registration.showNotification(title, options);
  };
  event.waitUntil(show());
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const open = async () => {
    const [page] = await worker.clients.matchAll({ type: "window" });
    await (page ? page.focus() : worker.clients.openWindow(event.notification.data));
  };
  event.waitUntil(open());
});
