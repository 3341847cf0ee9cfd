// Loads the systems' scripts. Those that every game needs are in the app's own file.
import { h, pageData } from "../world/dom.js";
import { recall } from "./storage/memory.js";
import { hearAnew } from "./connection/link.js";
import { addBanner, registered } from "./registry.js";
import { state, update, watch } from "./state.js";

/**
 * @typedef {{scripts: string[], styles: string[]}} Part
 * @typedef {Part & {when: string[], files: string[]}} Optional only for a game in which one of these fields is true
 */

/** @type {Optional[]} */
let optional = [];
/** @type {Set<string>} */
const begun = new Set();
let root = "";
let isWhole = true;

/** As on the server, an empty list is not. @param {unknown} value */
const isTrue = (value) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/** @param {Record<string, unknown> | null | undefined} game */
const neededIn = (game) => optional.filter(({ when }) => when.some((field) => isTrue(game?.[field])));

/** What this game needs stored, besides what every game does. */
export const optionalFiles = () => [...new Set(neededIn(state.game).flatMap(({ files }) => files))];

/** @param {string} script */
const run = async (script) => (script in BUNDLED ? BUNDLED[script]() : import(root + script));

/** @param {Part[]} parts */
async function load(parts) {
  for (const href of parts.flatMap(({ styles }) => styles)) {
    if (!document.querySelector(`link[href="${href}"]`))
      document.head.append(h("link", { rel: "stylesheet", href }));
  }
  const scripts = parts.flatMap((part) => part.scripts);
  for (const script of scripts) begun.add(script);
  for (const script of scripts) {
    await run(script).catch((error) => {
      isWhole = false;
      setTimeout(() => {
        throw error;
      });
    });
  }
}

/** The GM has started to use a system, with this page open or stored. */
async function loadLate() {
  const late = neededIn(state.game).filter(({ scripts }) => scripts.some((script) => !begun.has(script)));
  if (!late.length) return;
  const kept = registered.fields.length;
  await load(late);
  // The last snapshot's other fields are gone.
  if (registered.fields.length > kept) hearAnew();
  update({ lateParts: begun.size, markers: state.markers });
}

export async function loadSystems() {
  /** @type {Part & {root: string, optional: Optional[]}} */
  const list = pageData("systems");
  ({ root, optional } = list);
  addBanner(
    () => !isWhole && gettext("A part of the PDA did not load. Reload the page when you have signal."),
  );
  await load([list, ...neededIn(recall("state")?.game)]);
  watch(["game"], loadLate);
}
