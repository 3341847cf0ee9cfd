// Whoever is no longer signed in leaves nothing behind on the phone. Other players' copies stay,
// and so does an unsent outbox, which goes out when its player signs in again.
import { pageData } from "../../world/dom.js";

/** @type {string[]} */
const staying = pageData("still-signed-in");

async function forgetEverything() {
  for (const name of (await self.caches?.keys()) ?? []) if (name !== "night") await caches.delete(name);
  for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) {
    // That one brings a game master's alerts.
    if (!worker.scope.endsWith("/static/pda/worker/")) await worker.unregister();
  }
}

async function forgetWhoLeft() {
  const cache = await caches.open("player");
  const remembered = Object.values(localStorage).join();
  for (const request of await cache.keys()) {
    const { pathname, searchParams } = new URL(request.url);
    const owner = searchParams.get("player");
    const isNeeded = owner
      ? staying.includes(owner)
      : pathname === "/pda/messages.js" ||
        (pathname.startsWith("/uploads/") && remembered.includes(pathname));
    if (!isNeeded) await cache.delete(request, { ignoreVary: true });
  }
  for (const player of staying) {
    const page = await cache.match(`/pda/?player=${player}`, { ignoreVary: true });
    if (page) return cache.put("/pda/", page);
  }
}

for (const key of Object.keys(localStorage)) {
  const owner = key.match(/^(?:player|unanswered actions of) (\S+)/)?.[1];
  if (owner && !staying.includes(owner)) localStorage.removeItem(key);
}
if (!staying.length) forgetEverything();
else if (self.caches) forgetWhoLeft();
