// What the phone keeps for one player between page loads.
import { playerId, sinceReset } from "../state.js";

/** @param {string} name */
const keyOf = (name) => `player ${playerId} ${name}`;

/** @param {string} name @returns {any} */
export const recall = (name) => JSON.parse(localStorage.getItem(keyOf(name)) ?? "null");

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // The storage is full. An older value must not pass for this one.
    localStorage.removeItem(keyOf(name));
  }
}

/** @type {Set<string>} */
const foundTrue = new Set();

/** Whether the test has passed on this phone since play was reset. @param {string} name @param {() => unknown} test */
export function everTrue(name, test) {
  const key = sinceReset(name);
  if (!foundTrue.has(key) && (recall(key) || test())) {
    foundTrue.add(key);
    remember(key, true);
  }
  return foundTrue.has(key);
}

/** @param {string} name */
export const forget = (name) => localStorage.removeItem(keyOf(name));

/** @param {string} start */
export const namesWith = (start) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(keyOf(start)))
    .map((key) => key.slice(keyOf("").length));
