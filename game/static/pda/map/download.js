// "Download the map", for a game whose GM has uploaded one.
import { byId, fill, h } from "../../world/dom.js";
import { dropOldMaps, freshProgress, storeNextTiles, storedProgress } from "./tile-store.js";
import { recall, remember } from "../storage/memory.js";
import { state, watch } from "../state.js";

const RETRY_MS = 5000;
// The address of the map that the player has asked for, so that its download outlasts a reload.
const WANTED = "map wanted";

const status = h("p", { class: "dim" });
const bar = h("progress", { "aria-label": gettext("Download the map") });
const button = h("button", { class: "button", type: "button", onclick: toggle });
const card = h("div", { id: "map-download", class: "card" }, status, bar, button);
Object.assign(card.style, { display: "grid", gap: "0.5rem" });

/** @type {import("./tile-store.js").Progress | undefined} */
let progress;
let [subject, problem, isWorking] = ["", "", false];

const baseMap = () => state.game?.map.baseMap;
const subjectNow = () => `${baseMap()?.url} ${baseMap()?.box}`;
const isWanted = () => recall(WANTED) === baseMap()?.url;
const isComplete = () => Boolean(subject === subjectNow() && progress && progress.bytes >= progress.total);

/** @param {number} bytes */
const megabytes = (bytes) =>
  (Math.ceil(bytes / 2 ** 20 / 0.1) * 0.1).toLocaleString(document.documentElement.lang || undefined, {
    maximumFractionDigits: 1,
  });

function describe() {
  if (!self.caches)
    return gettext("This browser cannot store the map. It needs a secure (https) connection.");
  if (!progress) return gettext("The map can be downloaded once there is a connection.");
  const sizes = { done: megabytes(progress.bytes), total: megabytes(progress.total) };
  if (isComplete()) return fill(gettext("The map is on this phone (%(total)s MB)."), sizes);
  if (progress.bytes || isWanted())
    return `${fill(gettext("Map: %(done)s of %(total)s MB."), sizes)} ${problem}`;
  return problem || fill(gettext("The map takes %(total)s MB, and then works with no signal."), sizes);
}

function render() {
  if (!baseMap()) return card.remove();
  if (!card.isConnected) byId("self-test").after(card);
  status.textContent = describe();
  const canDownload = Boolean(progress) && !isComplete();
  button.style.display = canDownload ? "" : "none";
  button.textContent = isWanted() ? gettext("Stop the download") : gettext("Download the map");
  bar.style.display = canDownload && (isWanted() || progress?.bytes) ? "" : "none";
  bar.value = progress?.total ? progress.bytes / progress.total : 0;
}

function toggle() {
  remember(WANTED, isWanted() ? null : baseMap()?.url);
  if (isWanted()) navigator.storage?.persist?.().catch(() => "It is stored all the same.");
  problem = "";
  render();
  work();
}

async function catchUp() {
  const map = baseMap();
  if (subject !== subjectNow()) {
    [subject, progress, problem] = [subjectNow(), undefined, ""];
    await dropOldMaps(map);
  }
  if (!map) return;
  // The browser may have cleared its storage, or another tab may have gone on.
  progress = (await storedProgress(map)) ?? (progress?.bytes === 0 ? progress : undefined);
  progress ??= await freshProgress(map);
  while (subject === subjectNow() && isWanted() && !isComplete()) {
    progress = await storeNextTiles(map, progress);
    problem = "";
    render();
  }
}

async function work() {
  if (isWorking || !state.game) return;
  isWorking = true;
  try {
    if (self.caches) await catchUp();
  } catch (error) {
    if (/** @type {Error} */ (error)?.name === "QuotaExceededError") {
      remember(WANTED, null);
      problem = gettext("This phone has no room for the map. Free some space, then try again.");
    } else if (isWanted()) problem = gettext("The download goes on when the connection is back.");
  }
  isWorking = false;
  if (self.caches && subject !== subjectNow()) return work();
  render();
}

/** @returns {[string, boolean, string][]} the self-test's line, in a game with such a map */
export function mapChecks() {
  return baseMap()
    ? [[gettext("The map is complete"), isComplete(), gettext("Download the map below.")]]
    : [];
}

export function startMapDownload() {
  watch(["game", "link"], () => void work());
  setInterval(() => baseMap() && work(), RETRY_MS);
  work();
}
