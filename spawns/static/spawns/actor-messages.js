// The GMs' messages to all, on an actor's page.
import { waitsForAllClear } from "../world/cease-fire.js";
import { byId } from "../world/dom.js";
import { coverWith, messageCard, startCover } from "../world/gm-messages.js";

/** @typedef {import("../world/gm-messages.js").GmMessage} GmMessage */

const STORE = `actor ${byId("messages").dataset.point} has read`;

/** @type {number[] | null} Null until this phone first hears of the game. */
let read = null;
try {
  read = JSON.parse(localStorage.getItem(STORE) ?? "null");
} catch {
  // Without storage it lasts as long as the page.
}
/** @type {GmMessage[]} */
let messages = [];
/** @type {import("../world/cease-fire.js").Emergency | null} */
let emergency = null;

/** @param {number[]} ids */
function confirm(ids) {
  read = [...(read ?? []), ...ids];
  try {
    localStorage.setItem(STORE, JSON.stringify(read));
  } catch {
    // As above.
  }
  render();
}

function render() {
  const unread = messages.filter(
    (one) => !one.ceaseFire && !read?.includes(one.id) && !waitsForAllClear(one, emergency),
  );
  coverWith(unread, confirm);
  byId("unread").replaceChildren(...unread.map((one) => messageCard(one, () => confirm([one.id]))));
  byId("messages").replaceChildren(
    ...messages.filter((one) => !unread.includes(one)).map((one) => messageCard(one)),
  );
}

/**
 * What was sent before the first visit is listed, but does not pop up.
 * @param {GmMessage[]} all
 * @param {import("../world/cease-fire.js").Emergency | null} ceaseFire
 */
export function showMessages(all, ceaseFire) {
  if (read && JSON.stringify([all, ceaseFire]) === JSON.stringify([messages, emergency])) return;
  [messages, emergency] = [all, ceaseFire];
  if (read) render();
  else confirm(all.map((message) => message.id));
}

startCover();
