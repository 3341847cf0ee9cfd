// The server's time, whatever this phone's clock says.

/** @type {number | null} */
let offset = null;

/** @param {string} time as the server has just told it */
export const setServerTime = (time) => void (offset = Date.parse(time) - Date.now());

/** @param {string} moment @returns {number | null} null until the server's time is known */
export const secondsUntil = (moment) =>
  offset === null ? null : (Date.parse(moment) - Date.now() - offset) / 1000;

export async function askServerTime() {
  setServerTime((await (await fetch("/healthz", { cache: "no-store" })).json()).time);
}
