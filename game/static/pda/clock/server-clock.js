// The server's time, whatever this phone's clock says.
import { fetchJson } from "../../world/http.js";

/** @type {number | null} */
let offset = null;

/** @param {string} time as the server has just told it */
export const setServerTime = (time) => void (offset = Date.parse(time) - Date.now());

/** @param {string} moment @returns {number | null} null until the server's time is known */
export const secondsUntil = (moment) =>
  offset === null ? null : (Date.parse(moment) - Date.now() - offset) / 1000;

/** @param {number} [timeout] @returns {Promise<string | undefined>} */
export const fetchServerTime = async (timeout) =>
  (await fetchJson("/healthz", { cache: "no-store", timeout }))?.body?.time;

/** Says whether the server answered. If not, the socket's next ping tells the time. */
export async function askServerTime() {
  const time = await fetchServerTime();
  if (time) setServerTime(time);
  return Boolean(time);
}
