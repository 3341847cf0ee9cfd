// What a system's script adds to the PDA. It registers as it loads, before the first snapshot is applied.
// Besides: while any element has the attribute `data-busy`, a new version waits to reload the page.

/**
 * @typedef {import("./types").Marker} Marker
 * @typedef {{layer?: (marker: Marker) => L.Marker | L.Circle | undefined, describe?: (marker: Marker) => string, isScenery?: boolean, needsNoGps?: boolean}} Look
 *   Being near scenery is no hunt, so the screen may sleep.
 * @typedef {string | false | null | undefined} MaybeText
 * @typedef {(value: string, all: URLSearchParams) => unknown} ScanHandler
 * @typedef {{label: string, text: string, isLasting?: boolean}} Obstacle a word or two for a button, and a sentence.
 *   A lasting one, which a strip or a banner explains, takes the blocked buttons off the screen.
 * @typedef {"bad" | "warn" | "quiet"} Level
 * @typedef {import("./types").BagSlot} BagSlot
 * @typedef {{label: string, run: () => unknown, obstacle?: Obstacle | null}} ItemAction
 */

export const registered = {
  /** @type {(() => Obstacle | false | null | undefined)[]} */
  bars: [],
  /** @type {Map<string, Look>} */
  looks: new Map(),
  /** @type {{type: string, handle: (message: any) => unknown}[]} */
  messages: [],
  /** @type {string[]} */
  fields: [],
  /** @type {Map<string, ScanHandler>} */
  scans: new Map(),
  /** @type {{text: () => MaybeText, level: Level}[]} */
  banners: [],
  /** @type {(() => boolean | undefined)[]} */
  gpsWishes: [],
  /** @type {Map<string, string>} */
  texts: new Map(),
  /** @type {(() => unknown)[]} */
  hunts: [],
  /** @type {(() => number)[]} */
  heats: [],
  /** @type {(() => MaybeText)[]} */
  pictures: [],
  /** @type {((map: L.Map) => void)[]} */
  drawers: [],
  /** @type {((entry: BagSlot) => MaybeText)[]} */
  itemNotes: [],
  /** @type {((entry: BagSlot) => ItemAction | false | null | undefined)[]} */
  itemActions: [],
};

/** What it leaves out is a plain pin or circle, and the marker's own tooltip. @param {string} kind @param {Look} look */
export const addLook = (kind, look) => registered.looks.set(kind, look);

/** @param {string} type of a socket message @param {(message: any) => unknown} handle */
export const onMessage = (type, handle) => registered.messages.push({ type, handle });

/** Copies a field of each snapshot into the state, and keeps it for when there is no signal. @param {string} name */
export const keepField = (name) => registered.fields.push(name);

/** For a QR code that opens /pda/#name=value. @param {string} name @param {ScanHandler} handle */
export const onScan = (name, handle) => registered.scans.set(name, handle);

/** Shown for as long as this gives a text. It is asked each second. @param {() => MaybeText} text @param {Level} [level] */
export const addBanner = (text, level = "warn") => registered.banners.push({ text, level });

/** True if the game needs GPS for what is no marker, and false if it can be played without. @param {() => boolean | undefined} wish */
export const addGpsWish = (wish) => registered.gpsWishes.push(wish);

/** While this gives a reason, every button shows it. It is asked as `game` or `player` changes. @param {() => Obstacle | false | null | undefined} bar */
export const addBar = (bar) => registered.bars.push(bar);

/** @param {Record<string, string>} texts the server's English, each with its translation */
export function addTexts(texts) {
  for (const [english, translated] of Object.entries(texts)) registered.texts.set(english, translated);
}

/** While this holds, the screen stays on and every step is reported. @param {() => unknown} isHunting */
export const addHunt = (isHunting) => registered.hunts.push(isHunting);

/** From 0 to 5. The highest sets the beeps, and the phone buzzes when it rises. @param {() => number} heat */
export const addHeat = (heat) => registered.heats.push(heat);

/** An upload to store for when there is no signal. @param {() => MaybeText} url */
export const addPicture = (url) => registered.pictures.push(url);

/** Given the map once, to draw what is not a marker. @param {(map: L.Map) => void} draw */
export const onMap = (draw) => registered.drawers.push(draw);

/** A line about an item in the bag, asked as the player taps it. @param {(entry: BagSlot) => MaybeText} note */
export const addItemNote = (note) => registered.itemNotes.push(note);

/**
 * A button there. It closes the dialog and runs. With an `obstacle`, or while `whyNot()` gives one, that shows instead.
 * @param {(entry: BagSlot) => ItemAction | false | null | undefined} action
 */
export const addItemAction = (action) => registered.itemActions.push(action);
