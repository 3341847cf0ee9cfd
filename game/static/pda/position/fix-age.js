// Tells a live fix from one out of the browser's cache, by its own timestamp and whatever the clocks say.
import { secondsUntil } from "../clock/server-clock.js";

const OLDEST_MS = 30_000;
// A phone that lies still may answer with the same fix again. That counts while it does so with no gap.
const OLDEST_REPEAT_MS = 120_000;
const [LEAST_STEP_MS, STEP_TOLERANCE_MS] = [500, 400];
const STORE = "last live fix";

/** @type {{timestamp: number, firstAt: number, lastAt: number} | null} */
let live = null;
/** @type {{timestamp: number, tick: number, steps: number} | null} the last that looked old */
let suspect = null;
/** @type {number | null} how far timestamps are behind this phone's clock, if they proved to be */
let lag = null;

try {
  live = JSON.parse(sessionStorage.getItem(STORE) ?? "null");
  addEventListener("pagehide", () => live && sessionStorage.setItem(STORE, JSON.stringify(live)));
} catch {
  // Without storage, a reload waits for a new fix.
}

/** Timestamps follow the phone's clock on some phones, and the satellites' on others. @param {number} timestamp */
function isRecent(timestamp) {
  const byPhone = Date.now() - timestamp;
  const byServer = -1000 * (secondsUntil(new Date(timestamp).toISOString()) ?? NaN);
  return [byPhone, byServer, byPhone - (lag ?? NaN)].some((age) => Math.abs(age) <= OLDEST_MS);
}

/** Timestamps that advance as time does are live, whichever clock they follow. @param {number} timestamp */
function keepsStep(timestamp) {
  if (timestamp === suspect?.timestamp) return false;
  const tick = performance.now();
  const [stamped, passed] = suspect ? [timestamp - suspect.timestamp, tick - suspect.tick] : [0, 0];
  const isInStep = stamped > 0 && Math.abs(stamped - passed) <= STEP_TOLERANCE_MS + passed / 10;
  if (isInStep && stamped < LEAST_STEP_MS) return false;
  suspect = { timestamp, tick, steps: suspect && isInStep ? suspect.steps + 1 : 0 };
  // Timestamps that have made sense before take more to be read another way.
  if (suspect.steps < (live ? 3 : 1)) return false;
  lag = Date.now() - timestamp;
  return true;
}

/** @param {number} timestamp @returns {"new" | "repeated" | "old"} */
export function judgeAge(timestamp) {
  const now = Date.now();
  if (!Number.isFinite(timestamp)) return "new";
  if (timestamp === live?.timestamp) {
    if (now - live.lastAt > OLDEST_MS || now - live.firstAt > OLDEST_REPEAT_MS) return "old";
    live.lastAt = now;
    return "repeated";
  }
  if (!isRecent(timestamp) && !keepsStep(timestamp)) return "old";
  [live, suspect] = [{ timestamp, firstAt: now, lastAt: now }, null];
  return "new";
}
