// What a system's script adds to the console. It registers as it loads, before the console starts.
import { h, pageData } from "../world/dom.js";
import { isConsole } from "./state.js";

/**
 * @typedef {import("./state.js").Row} Row
 * @typedef {{label: string, color: string, hollow?: boolean, off?: boolean, radius?: number}} Layer
 * @typedef {{layer?: string, label?: string, color?: string, hollow?: boolean}} State
 * @typedef {{facts?: (string | false | null | undefined)[], actions?: (HTMLElement | false)[]}} Card
 * @typedef {{text: string, action?: HTMLElement | false}} Trouble
 *
 * @typedef {object} Kind
 * @property {string} [color] of its one layer
 * @property {Record<string, Layer>} [layers] in place of that one
 * @property {Record<string, State>} [states] how a row differs from its layer, which is the first by default
 * @property {(row: Row) => State | false | undefined} [look] how this one row differs from its state
 * @property {(row: Row) => Card} [card]
 * @property {(row: Row) => Trouble | null} [trouble] lists the row under "Needs a look"
 * @property {(row: Row) => boolean} [isRinged] draws a white ring round its dot
 *
 * @typedef {{card?: (player: Row) => Card, look?: (player: Row) => State | false}} PlayerPart
 * @typedef {{label: string, noun: string, stateLabels: Record<string, string>, adminUrl: string | null}} Model
 */

const PLAIN_COLOR = "#ffa94d";

/** @type {{name: string, role: string, rights: string[], memberId: string | null}} Who has this console open. */
export const caller = pageData("caller");

/** As `Role.may` on the server. @param {string} right "look", "run", "own", or a system's own */
export const may = (right) => caller.rights.includes("own") || caller.rights.includes(right);

/** Whether the game uses an `Option`. @param {string} key */
export const uses = (key) => isConsole && pageData("options").includes(key);

/** @type {Map<string, Model & Kind & {layers: Record<string, Layer>}>} in the order of the map's key */
export const kinds = new Map();

export const registered = {
  /** @type {(() => string | false | null | undefined)[]} */
  warnings: [],
  /** @type {Map<Function, HTMLElement>} by warning */
  warningActions: new Map(),
  /** @type {{label: string, run: (place: L.LatLng) => unknown}[]} */
  mapActions: [],
  /** @type {{symbol: string, label: string, run: () => void}[]} */
  mapButtons: [],
  /** @type {HTMLElement[]} */
  toolbar: [],
  /** @type {PlayerPart[]} */
  playerParts: [],
};

/** @param {string} name as in the system's `Layer` @param {Kind & Partial<Model>} kind */
export function addKind(name, kind) {
  const whole = { label: name, noun: name, stateLabels: {}, adminUrl: null, ...kinds.get(name), ...kind };
  const layers = kind.layers ?? { [name]: { label: whole.label, color: kind.color ?? PLAIN_COLOR } };
  kinds.set(name, { ...whole, layers });
}

if (isConsole) for (const [name, model] of Object.entries(pageData("kinds"))) addKind(name, model);

/** @param {Row} row */
export function kindOfRow(row) {
  const kind = kinds.get(row.kind);
  if (!kind) throw new Error(`No system declares the kind ${row.kind}`);
  return kind;
}

/** @param {string} label @param {() => unknown} onclick @param {string} [style] */
export const button = (label, onclick, style = "") =>
  h("button", { type: "button", class: style, onclick }, label);

/**
 * A button for those who have the right that its route needs. For the others it is false, which `h` leaves out.
 * @param {string} right @param {string} label @param {() => unknown} onclick @param {string} [style]
 */
export const command = (right, label, onclick, style = "") => may(right) && button(label, onclick, style);

/** To the row's admin page, if it has one. @param {Row} row @param {string} [label] */
export function editLink(row, label = gettext("Edit")) {
  const { adminUrl } = kindOfRow(row);
  return may("own") && adminUrl !== null && h("a", { href: `${adminUrl}${row.id}/change/` }, label);
}

/** @param {string} id @param {string} label @param {() => unknown} onclick @param {string} [right] */
export function addToolbarButton(id, label, onclick, right = "own") {
  const element = h("button", { type: "button", id, onclick }, label);
  if (may(right)) registered.toolbar.push(element);
  return element;
}

/**
 * A line above the map, for as long as this gives one. It is asked every second.
 * @param {() => string | false | null | undefined} text
 * @param {HTMLElement | false} [action] beside the text
 */
export function addWarning(text, action) {
  registered.warnings.push(text);
  if (action) registered.warningActions.set(text, action);
}

/**
 * Offered on a click on the empty map.
 * @param {string} label @param {(place: L.LatLng) => unknown} run @param {string} [right]
 */
export const addMapAction = (label, run, right = "own") =>
  may(right) && registered.mapActions.push({ label, run });

/** @param {string} symbol @param {string} label @param {() => void} run @param {string} [right] */
export const addMapButton = (symbol, label, run, right = "own") =>
  may(right) && registered.mapButtons.push({ symbol, label, run });

/** More on every player's card, and how their dot differs. @param {PlayerPart} part */
export const addPlayerPart = (part) => registered.playerParts.push(part);

/** @param {Row} row */
export const partsOf = (row) => (row.kind === "player" ? registered.playerParts : []);
