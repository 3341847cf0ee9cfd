// How long ago something happened, though the phone's clock is wrong or has been changed since.
// `performance.now()` alone will not do: it stops while a phone sleeps, and starts anew with each page.
import { newKey } from "../../world/http.js";
import { onMessage } from "../registry.js";
import { state, watch } from "../state.js";
import { recall, remember } from "../storage/memory.js";
import { fetchServerTime } from "./server-clock.js";

/** @typedef {{at: number, stretch: string, serverAt: number | null}} Stamp */

const JUMP_MS = 2000;
// A slow link blurs the server's time by less than this.
const BLUR_MS = 20_000;

// Names a time in which the page was on the screen throughout, so that the phone cannot have slept.
let stretch = newKey();
let last = { at: Date.now() + (recall("clock change") ?? 0), ticks: performance.now(), stretch };
let syncedIn = "";

/** The phone's clock, less the changes to it that were noticed. */
function now() {
  let at = Date.now() + (recall("clock change") ?? 0);
  if (document.hidden) return at;
  const expected = last.at + performance.now() - last.ticks;
  if (at < expected - JUMP_MS || (last.stretch === stretch && at > expected + JUMP_MS)) {
    remember("clock change", expected - Date.now());
    at = expected;
  }
  last = { at, ticks: performance.now(), stretch };
  return at;
}

/** @param {string} time */
function hearServerTime(time) {
  remember("server ahead", Date.parse(time) - now());
  syncedIn = stretch;
}

/** @param {number} [timeout] */
async function sync(timeout) {
  if (syncedIn === stretch) return;
  // With no answer, the phone's own count must do.
  const time = await fetchServerTime(timeout);
  if (time) hearServerTime(time);
}

/** This moment, in a form that can be stored. @returns {Stamp} */
export function stamp() {
  const [at, ahead] = [now(), recall("server ahead")];
  return { at, stretch, serverAt: ahead === null ? null : at + ahead };
}

/** The server's time in milliseconds, as well as this phone knows it, also after a reload with no signal. */
export const serverNow = () => now() + (recall("server ahead") ?? 0);

/** @param {Stamp} then @param {number} [timeout] the most milliseconds to wait for the server's time */
export async function secondsSince(then, timeout) {
  // The clock may have been changed unseen, which only the server's time can show.
  const mayDiffer = then.stretch !== stretch && then.serverAt !== null;
  if (mayDiffer) await sync(timeout);
  const present = stamp();
  const byPhone = present.at - then.at;
  const byServer = (present.serverAt ?? 0) - (then.serverAt ?? 0);
  const isOff = mayDiffer && syncedIn === stretch && Math.abs(byServer - byPhone) > BLUR_MS;
  return Math.max(Math.round(isOff ? byServer : byPhone), 1) / 1000;
}

export function startSteadyClock() {
  document.addEventListener("visibilitychange", () => {
    stretch = newKey();
    now();
  });
  onMessage("ping", ({ time }) => hearServerTime(time));
  watch(["link"], () => ["live", "polling"].includes(state.link) && sync());
  setInterval(now, JUMP_MS);
}
