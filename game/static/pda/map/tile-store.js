// The phone's copy of the GM's base map: a cache of tiles, which the service worker answers from.
import { timeoutSignal } from "../../world/http.js";

/**
 * @typedef {import("../../world/field-map.js").BaseMap} BaseMap
 * @typedef {{total: number, bytes: number, after: number}} Progress
 */

const PREFIX = "map ";
const PATIENCE_MS = 60_000;

/** @param {BaseMap} map */
const noteOf = (map) => `${map.url}progress?box=${map.box}`;

/** @param {string} url */
async function get(url) {
  const response = await fetch(url, { signal: timeoutSignal(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${response.status} for ${url}`);
  return response;
}

/** It is kept beside the tiles, so a browser that clears them clears it too. @param {BaseMap} map */
export async function storedProgress(map) {
  const note = await caches.match(noteOf(map), { cacheName: PREFIX + map.url });
  return /** @type {Progress | undefined} */ (await note?.json());
}

/** @param {BaseMap} map @returns {Promise<Progress>} */
export async function freshProgress(map) {
  const { bytes } = await (await get(`${map.url}size?box=${map.box}`)).json();
  return { total: bytes, bytes: 0, after: 0 };
}

/** @param {BaseMap} map @param {Progress} progress @returns {Promise<Progress>} */
export async function storeNextTiles(map, { total, bytes, after }) {
  const cache = await caches.open(PREFIX + map.url);
  const pack = await (await get(`${map.url}pack?box=${map.box}&after=${after}`)).arrayBuffer();
  let start = 4 + new DataView(pack).getUint32(0);
  /** @type {{number: number, name: string, type: string, size: number}[]} */
  const tiles = JSON.parse(new TextDecoder().decode(pack.slice(4, start)));
  if (!tiles.length || tiles.reduce((end, tile) => end + tile.size, start) !== pack.byteLength)
    throw new Error("The pack is not whole.");
  await Promise.all(
    tiles.map(({ number, name, type, size }) => {
      const picture = pack.slice(start, start + size);
      [start, bytes, after] = [start + size, bytes + size, number];
      return cache.put(map.url + name, new Response(picture, { headers: { "Content-Type": type } }));
    }),
  );
  await cache.put(noteOf(map), new Response(JSON.stringify({ total, bytes, after })));
  return { total, bytes, after };
}

/** Keeps this map, and those of other games that a player on this phone is in. @param {BaseMap} [map] */
export async function dropOldMaps(map) {
  const remembered = Object.values(localStorage).join();
  const gameOf = (/** @type {string} */ url) => url.split("/")[2];
  for (const name of await caches.keys()) {
    const url = name.slice(PREFIX.length);
    if (!name.startsWith(PREFIX) || url === map?.url) continue;
    if (!remembered.includes(url) || (map && gameOf(url) === gameOf(map.url))) await caches.delete(name);
  }
}
