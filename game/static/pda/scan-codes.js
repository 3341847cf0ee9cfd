// What a QR code means: /pda/#name=value goes to the system that asked for that name. No address is ever opened.
import { registered } from "./registry.js";
import { showView } from "./screen/tabs.js";

/**
 * @typedef {object} Scannable
 * @property {() => unknown} isInGame asked as `game` or `markers` changes
 * @property {{label: string, start: () => unknown}} [typing] the way without a camera
 * @typedef {object} Photo
 * @property {string} id
 * @property {import("./clock/steady-clock.js").Stamp} stamp when it was taken
 * @property {string[]} [texts] of its QR codes, once the server has read them
 * @property {string} [reason] why the server makes it wait
 * @property {number} [faults] how often the server has failed on it
 */

/** @type {Scannable[]} */
export const scannables = [];
/** While any is in the game, the map has a Scan button. @param {Scannable} scannable */
export const addScannable = (scannable) => scannables.push(scannable);

/** @type {WeakMap<URLSearchParams, Photo>} */
const photos = new WeakMap();
/** For an `onScan` handler: the photo that the code came from, if it had to wait. @param {URLSearchParams} scanned */
export const photoOf = (scanned) => photos.get(scanned);

/** The host is not compared: one server may have several addresses. @param {string} text */
export function meaningOf(text) {
  const scanned = new URLSearchParams(text.match(/^https?:\/\/[^/?#]+\/pda\/(?:\?[^#]*)?#(.*)$/)?.[1]);
  const isKnown = scanned.has("self-test") || [...registered.scans.keys()].some((name) => scanned.get(name));
  return isKnown ? scanned : null;
}

/** @param {URLSearchParams} scanned @param {Photo} [photo] @returns {Promise<unknown[]>} what the handlers gave */
export function useScan(scanned, photo) {
  if (photo) photos.set(scanned, photo);
  if (scanned.has("self-test")) showView("more");
  const asked = [...registered.scans].filter(([name]) => scanned.get(name));
  return Promise.all(asked.map(([name, handle]) => handle(scanned.get(name) ?? "", scanned)));
}
