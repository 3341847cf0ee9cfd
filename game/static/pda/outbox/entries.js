// The outbox's entries. Each has a storage key of its own, so that two tabs never overwrite each other's.
import { playerId, update } from "../state.js";

/** @typedef {import("../types").Entry} Entry */

const PREFIX = `outbox of ${playerId} `;

/** @type {Map<string, Entry>} What the storage refused lasts as long as the page. */
const unstored = new Map();

/** @param {string} name @returns {Entry | null} */
function read(name) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "null");
  } catch {
    return null;
  }
}

/** Oldest first. */
export function entries() {
  const all = new Map(unstored);
  for (const name of Object.keys(localStorage)) {
    const entry = name.startsWith(PREFIX) && read(name);
    if (entry && !all.has(entry.key)) all.set(entry.key, entry);
  }
  return [...all.values()].sort((a, b) => a.number - b.number || a.key.localeCompare(b.key));
}

export const publish = () => update({ outbox: entries() });

export const isAllStored = () => !unstored.size;

/** @param {Entry} entry */
export function put(entry) {
  try {
    localStorage.setItem(PREFIX + entry.key, JSON.stringify(entry));
    unstored.delete(entry.key);
  } catch {
    if (!read(PREFIX + entry.key)) unstored.set(entry.key, entry);
  }
  publish();
}

/** Unless another tab has sent it meanwhile. @param {Entry} entry @param {Partial<Entry>} fields */
export function amend({ key }, fields) {
  const entry = unstored.get(key) ?? read(PREFIX + key);
  if (entry) put({ ...entry, ...fields });
}

/** @param {Entry} entry */
export function remove({ key }) {
  unstored.delete(key);
  localStorage.removeItem(PREFIX + key);
  publish();
}

export function startStore() {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && publish());
  for (const entry of entries()) amend(entry, { isLate: true });
}
