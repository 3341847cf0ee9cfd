// The service worker. The server puts `self.SHELL` in front of this file.
// Online map tiles and the API are never touched: tile servers forbid storing ahead, and the API must be live.

const worker =
  /** @type {ServiceWorkerGlobalScope & {SHELL: {version: string, files: string[], systems: {optional: {files: string[]}[]}}}} */ (
    /** @type {unknown} */ (self)
  );
const SHELL_CACHE = `shell-${worker.SHELL.version}`;
// What belongs to the players who are signed in: their pages, the language, and the games' pictures.
const PLAYER_CACHE = "player";
// SOS must not wait for a link that connects and never answers.
const PATIENCE_MS = 250;
// For a PDA that has found itself signed out, and asks with `&live`.
const SIGN_IN_PATIENCE_MS = 10_000;

// Stored only once a page asks, since most games use few of the systems.
const OPTIONAL = worker.SHELL.systems.optional.map(({ files }) => files);

/** @param {string[]} urls */
async function store(urls) {
  const cache = await caches.open(SHELL_CACHE);
  await cache.addAll([...new Set(urls)].map((url) => new Request(url, { cache: "no-cache" })));
}

/** @param {string[]} urls @param {string} [cacheName] */
const copiesOf = (urls, cacheName) =>
  Promise.all(urls.map((url) => caches.match(url, { cacheName, ignoreVary: true })));

async function install() {
  const files = [...worker.SHELL.files];
  // What the last version had stored may be needed before there is signal again.
  for (const part of OPTIONAL) if ((await copiesOf(part)).some(Boolean)) files.push(...part);
  await store(files);
  await worker.skipWaiting();
}

worker.addEventListener("install", (event) => event.waitUntil(install()));

worker.addEventListener("message", (event) => {
  const wanted = OPTIONAL.flat().filter((url) => event.data?.store?.includes(url));
  const storeMissing = async () => {
    const copies = await copiesOf(wanted, SHELL_CACHE);
    await store(wanted.filter((_url, index) => !copies[index]));
  };
  event.waitUntil(storeMissing().catch(() => "The page asks again when its link changes."));
});

worker.addEventListener("activate", (event) => {
  const dropOldShells = async () => {
    for (const name of await caches.keys())
      if (name.startsWith("shell-") && name !== SHELL_CACHE) await caches.delete(name);
    await worker.clients.claim();
  };
  event.waitUntil(dropOldShells());
});

/** @param {RequestInfo} request @param {string} cacheName */
const stored = (request, cacheName) => caches.match(request, { cacheName, ignoreVary: true });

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
  if (pathname === "/pda/" || pathname === "/pda/messages.js") {
    // What the page fetches by script is a copy to store, and must be live.
    if (request.mode === "navigate" || request.destination) event.respondWith(liveElseStored(request));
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
