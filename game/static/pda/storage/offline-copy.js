// Keeps enough on the phone for the PDA to open with no network.
import { pageData } from "../../world/dom.js";
import { applySnapshot } from "../connection/server-messages.js";
import { hasWholePlan } from "../inbox/planned.js";
import { optionalFiles } from "../load-systems.js";
import { registered } from "../registry.js";
import { playerId, state, update, watch } from "../state.js";
import { hasWholeField } from "./field-copy.js";
import { recall, remember } from "./memory.js";

const SAVE_MS = 3000;
const WORKER_PATIENCE_MS = 60_000;
const PAGE = ["/pda/", `/pda/?player=${playerId}`];

let [unsaved, pageStored] = [false, false];
/** @type {Promise<boolean> | null} */
let storingPage = null;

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

/** Not `serviceWorker.ready`, which may give the entrance's worker. */
function ownWorker() {
  const worker = navigator.serviceWorker?.controller;
  return worker?.scriptURL.endsWith("/pda/worker.js") ? worker : null;
}

/**
 * The worker does it, since a stored page must fit the code that it holds.
 * @param {ServiceWorker} worker
 * @returns {Promise<boolean>}
 */
function storePage(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ player: playerId }, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, WORKER_PATIENCE_MS, false);
  });
}

async function storeFiles() {
  const worker = ownWorker();
  if (!worker || !["live", "polling"].includes(state.link)) return;
  worker.postMessage({ store: optionalFiles() });
  const cache = await caches.open("player");
  if (!pageStored) {
    // By this the entrance worker knows the player's join link, which itself is never stored.
    const { linkDigest } = document.documentElement.dataset;
    if (linkDigest) await cache.put(`/pda/link?player=${playerId}`, new Response(linkDigest));
    storingPage ??= storePage(worker).finally(() => (storingPage = null));
    if (await storingPage) pageStored = true;
  }
  for (const url of pictures()) if (!(await cache.match(url, { ignoreVary: true }))) await cache.add(url);
}

export async function isReadyForOffline() {
  if (!ownWorker() || !recall("state") || !hasWholeField() || !hasWholePlan()) return false;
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
  // Only the page that follows a join has one, and that page is never stored.
  const first = pageData("snapshot");
  if (saved ?? first) {
    applySnapshot(saved ?? first);
    update({ heardAt: saved ? recall("heard at") : Math.round(Date.now() - performance.now()) });
  }
  watch(["game", "player", "inventory", "quests", "messages", "markers"], () => (unsaved = true));
  watch(["lateParts"], () => watch([...registered.fields], () => (unsaved = true)));
  const store = () => storeFiles().catch(() => "The next change tries again.");
  watch(["game", "inventory", "link"], () => {
    save();
    store();
  });
  navigator.serviceWorker?.addEventListener("controllerchange", store);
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
