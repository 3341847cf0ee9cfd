// Loads the systems' scripts. They have no script tags, because a phone may run an older app on a newer page.
import { h, pageData } from "../world/dom.js";
import { recall } from "./storage/memory.js";
import { addBanner } from "./registry.js";
import { state, update, watch } from "./state.js";

/**
 * @typedef {{scripts: string[], styles: string[]}} Part
 * @typedef {Part & {when: string[], files: string[]}} Optional only for a game in which one of these fields is true
 */

/** @type {Optional[]} */
let optional = [];
/** @type {Set<string>} */
const begun = new Set();
let isWhole = true;

/** @param {Record<string, unknown> | null | undefined} game */
const neededIn = (game) => optional.filter(({ when }) => when.some((field) => game?.[field]));

/** What this game needs stored, besides what every game does. */
export const optionalFiles = () => [...new Set(neededIn(state.game).flatMap(({ files }) => files))];

/** @param {Part[]} parts */
async function load(parts) {
  for (const href of parts.flatMap(({ styles }) => styles)) {
    if (!document.querySelector(`link[href="${href}"]`))
      document.head.append(h("link", { rel: "stylesheet", href }));
  }
  const scripts = parts.flatMap((part) => part.scripts);
  for (const script of scripts) begun.add(script);
  for (const script of scripts) {
    await import(script).catch((error) => {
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
  await load(late);
  update({ lateParts: begun.size, markers: state.markers });
}

export async function loadSystems() {
  /** @type {Part & {optional: Optional[]}} */
  const list = pageData("systems");
  optional = list.optional;
  addBanner(
    () => !isWhole && gettext("A part of the PDA did not load. Reload the page when you have signal."),
  );
  await load([list, ...neededIn(recall("state")?.game)]);
  watch(["game"], loadLate);
}
