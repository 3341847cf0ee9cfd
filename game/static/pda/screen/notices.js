// News waits its turn, a refusal shows at once, and a loss stays until the player dismisses it.
import { byId, h } from "../../world/dom.js";
import { state } from "../state.js";
import { recall, remember } from "../storage/memory.js";

const SHOWN_MS = 6000;
const TICK_MS = 500;
const MOST_SHOWN = 2;

/** @type {{element: HTMLElement, msLeft: number}[]} */
let passing = [];

/** @param {(element: HTMLElement) => boolean} isOver */
function drop(isOver) {
  for (const { element } of passing) if (isOver(element)) element.remove();
  passing = passing.filter(({ element }) => !isOver(element));
}

/** @param {HTMLElement} element */
const isRefusal = (element) => element.matches(".refusal");

function advance() {
  const news = passing.filter(({ element }) => !isRefusal(element)).slice(0, MOST_SHOWN);
  for (const { element } of [...news, ...passing.filter((one) => isRefusal(one.element))])
    if (!element.isConnected) byId("notices").append(element);
}

function tick() {
  // Nobody reads a phone in a pocket.
  if (document.hidden || state.isPocketed) return;
  // A queue moves faster, or its news would be old.
  const step = passing.every(({ element }) => element.isConnected) ? TICK_MS : 2 * TICK_MS;
  for (const notice of passing) if (notice.element.isConnected) notice.msLeft -= step;
  const over = passing.filter((notice) => notice.msLeft <= 0).map((notice) => notice.element);
  drop((element) => over.includes(element));
  advance();
}

/** What happened without the player's doing. @param {string} text @param {string} [style] */
export function showNews(text, style = "") {
  drop((element) => element.textContent === text);
  passing.push({ element: h("p", { class: `notice ${style}` }, text), msLeft: SHOWN_MS });
  advance();
}

/** The outcome of what the player did, which outdates the last refusal. @param {string} text @param {string} [style] */
export function showNotice(text, style = "") {
  drop(isRefusal);
  showNews(text, style);
}

/** @param {string} text */
export const showRefusal = (text) => showNotice(text, "refusal");

/** @type {string[]} */
let losses = [];

/** @param {string[]} texts shown one after another */
function setLosses(texts) {
  losses = texts;
  byId("notices").querySelector(".loss")?.remove();
  if (!texts.length) return;
  const dismiss = () => keepLosses(losses.slice(1));
  const button = h("button", { class: "button", type: "button", onclick: dismiss }, gettext("OK"));
  byId("notices").prepend(h("div", { class: "notice loss row" }, h("p", {}, texts[0]), button));
}

/** @param {string[]} texts */
function keepLosses(texts) {
  remember("losses", texts);
  setLosses(texts);
}

/** What cost the player something. It outlasts a reload. @param {string} text */
export const showLoss = (text) => keepLosses([...losses.filter((one) => one !== text), text]);

export function startNotices() {
  setLosses(recall("losses") ?? []);
  setInterval(tick, TICK_MS);
}
