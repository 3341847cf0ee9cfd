// Keeps enough on the phone for the PDA to open with no network.
import { applySnapshot } from "../connection/server-messages.js";
import { hasWholePlan } from "../inbox/planned.js";
import { optionalFiles } from "../load-systems.js";
import { registered } from "../registry.js";
import { playerId, state, update, watch } from "../state.js";
import { hasWholeField } from "./field-copy.js";
import { recall, remember } from "./memory.js";

const SAVE_MS = 3000;
const PAGE = ["/pda/", `/pda/?player=${playerId}`];

let [unsaved, pageStored] = [false, false];

function save() {
  const { game, player, inventory, quests, messages, gameTag, view, counts } = state;
  if (!game) return;
  if (unsaved)
    remember("state", {
      ...Object.fromEntries(registered.fields.map((name) => [name, state[name]])),
      game,
      player,
      inventory,
      quests,
      messages,
      gameTag,
      view,
      counts,
      signal: 0,
      markers: [...state.markers.values()],
    });
  remember("heard at", state.heardAt);
  unsaved = false;
}

function pictures() {
  const urls = [
    state.game?.map.picture?.url,
    ...registered.pictures.map((url) => url()),
    ...state.inventory.map((entry) => entry.picture),
  ];
  return [...new Set(urls)].filter((url) => typeof url === "string");
}

async function storeFiles() {
  if (!self.caches || !["live", "polling"].includes(state.link)) return;
  navigator.serviceWorker?.ready.then(({ active }) => active?.postMessage({ store: optionalFiles() }));
  const cache = await caches.open("player");
  if (!pageStored) {
    const page = await fetch(PAGE[1]);
    if (!page.ok) return;
    for (const url of PAGE) await cache.put(url, page.clone());
    await cache.add("/pda/messages.js");
    // By this the entrance worker knows the player's join link, which itself is never stored.
    const { linkDigest } = document.documentElement.dataset;
    if (linkDigest) await cache.put(`/pda/link?player=${playerId}`, new Response(linkDigest));
    pageStored = true;
  }
  for (const url of pictures()) if (!(await cache.match(url, { ignoreVary: true }))) await cache.add(url);
}

export async function isReadyForOffline() {
  if (!navigator.serviceWorker?.controller || !recall("state") || !hasWholeField() || !hasWholePlan())
    return false;
  if (!pageStored && ["live", "polling"].includes(state.link)) return false;
  if (!(await navigator.serviceWorker.getRegistration("/"))?.active) return false;
  const copies = await Promise.all(
    [...PAGE, ...pictures(), ...optionalFiles()].map((url) => caches.match(url, { ignoreVary: true })),
  );
  return copies.every(Boolean);
}

export function startOffline() {
  // The next reload must not wait for the server.
  if (new URLSearchParams(location.search).has("live"))
    history.replaceState(history.state, "", PAGE[1] + location.hash);
  const saved = recall("state");
  if (saved) {
    applySnapshot(saved);
    update({ heardAt: recall("heard at") });
  }
  watch(
    ["game", "player", "inventory", "quests", "messages", "markers", ...registered.fields],
    () => (unsaved = true),
  );
  watch(["game", "inventory", "link"], () => {
    save();
    storeFiles().catch(() => "The next change tries again.");
  });
  // A server that has come back may be a new version.
  watch(["link"], () => {
    if (state.link === "live")
      navigator.serviceWorker
        ?.getRegistration()
        .then((worker) => worker?.update())
        .catch(() => "Next time.");
  });
  // Or the browser may delete the outbox and the map when space is short. Firefox asks, so not before a tap.
  addEventListener("click", () => navigator.storage?.persist?.().catch(() => "It stays best-effort."), {
    once: true,
  });
  setInterval(save, SAVE_MS);
  document.addEventListener("visibilitychange", save);
}
