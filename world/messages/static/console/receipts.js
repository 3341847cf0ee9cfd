// Who has read the GM's messages, and where the others were last seen.
import { clockText } from "../world/clock.js";
import { byId, fill, h } from "../world/dom.js";
import { read } from "./api.js";
import { button } from "./registry.js";
import { onChange, serverNow, showOnConsole, state, timeOfDay, watch } from "./state.js";

// A receipt leaves no event, so the console asks.
const POLL_MS = 2000;
const FIRST_LISTED = 3;
const MOST_LISTED = 1000;

const list = h("div");
const more = button(gettext("Older messages"), () => {
  listed = Math.min(listed + 10, MOST_LISTED);
  refresh();
});
const outdated = h("p", { class: "quiet", hidden: true }, gettext("These counts may be out of date."));
const section = h("section", { id: "receipts", hidden: true });

/** @type {Map<number, HTMLDetailsElement>} Kept between rounds, so that nothing moves under a finger. */
const entries = new Map();
let [listed, round, newestHeardOf] = [FIRST_LISTED, 0, 0];
let timer = 0;

/** @param {string} route */
async function get(route) {
  const answer = await read(route);
  if (!answer) throw new Error(`${route} was not answered`);
  return answer;
}

/** @param {string} playerId */
function lastSeen(playerId) {
  const { seenAt, place } = state.rows.get(`player:${playerId}`) ?? {};
  if (!seenAt || !place) return gettext("no position");
  const age = fill(gettext("%(time)s ago"), { time: clockText((serverNow() - seenAt) / 1000) });
  return `${place[0].toFixed(5)}, ${place[1].toFixed(5)} · ${age}`;
}

/** @param {HTMLElement} rows @param {{id: string, name: string}[]} unread */
function listUnread(rows, unread) {
  const shown = JSON.stringify(unread);
  if (rows.dataset.shown !== shown) {
    rows.dataset.shown = shown;
    const items = unread.map(({ id, name }) =>
      h(
        "li",
        {},
        button(name, () => showOnConsole(`player:${id}`)),
        h("small", { class: "quiet" }),
      ),
    );
    rows.replaceChildren(...items);
  }
  rows.querySelectorAll("small").forEach((age, index) => (age.textContent = lastSeen(unread[index].id)));
}

/** @param {any} reply */
const replyLine = ({ name, text, at }) =>
  h("p", {}, h("small", { class: "quiet" }, `${timeOfDay(at)} · ${name}: `), text);

/** @param {any} message */
function newEntry({ text, urgent, ceaseFire, sentAt, to, sender }) {
  const kind = ceaseFire ? gettext("Cease fire") : urgent && gettext("Urgent");
  const about = [timeOfDay(sentAt), kind, sender?.name, to ? `→ ${to}` : gettext("to all")].filter(Boolean);
  const summary = h(
    "summary",
    {},
    h("b"),
    h("small", { class: "quiet" }, about.join(" · ")),
    h("span", {}, text),
  );
  const open = Boolean(ceaseFire) && sentAt === state.game?.emergency?.at;
  return h(
    "details",
    { "data-urgent": urgent, open, ontoggle: refresh },
    summary,
    h("div", { class: "replies" }),
    h("ul", { class: "rows" }),
  );
}

/** @param {any} message */
async function show(message) {
  const entry = entries.get(message.id) ?? newEntry(message);
  entries.set(message.id, entry);
  const [count, rows] = [entry.querySelector("b"), entry.querySelector("ul")];
  const values = { read: message.readCount, all: message.readCount + message.unreadCount };
  if (count) count.textContent = fill(gettext("read by %(read)s of %(all)s"), values);
  if (count && message.replyCount) count.append(` · ${fill(gettext("answers: %(replyCount)s"), message)}`);
  if (rows && entry.open) {
    const { unread, replies } = message.unread ? message : await get(`messages/${message.id}`);
    listUnread(rows, unread);
    const list = entry.querySelector(".replies");
    if (list?.children.length !== replies.length) list?.replaceChildren(...replies.map(replyLine));
  }
  return entry;
}

async function refresh() {
  const thisRound = ++round;
  clearTimeout(timer);
  try {
    const { items, count } = await get(`messages?limit=${listed}`);
    // A cease-fire stays on top, however many messages follow it.
    const pinnedId = state.game?.emergency?.messageId;
    const pinned = pinnedId ? [await get(`messages/${pinnedId}`)] : [];
    if (thisRound !== round) return;
    const others = items.filter((/** @type {any} */ one) => one.id !== pinnedId);
    const shown = await Promise.all([...pinned, ...others].map(show));
    if (shown.length !== list.children.length || shown.some((one, index) => one !== list.children[index]))
      list.replaceChildren(...shown);
    [section.hidden, more.hidden, outdated.hidden] = [!count, count <= listed, true];
    // With no message there is nothing to follow, until the feed tells of one.
    if (!count) return;
  } catch {
    outdated.hidden = false;
  }
  if (thisRound === round) timer = window.setTimeout(refresh, POLL_MS);
}

export function startReceipts() {
  section.append(h("h2", {}, gettext("Messages")), outdated, list, more);
  byId("attention").after(section);
  document.head.append(h("link", { rel: "stylesheet", href: new URL("receipts.css", import.meta.url).href }));
  onChange(["rows"], () => round || refresh());
  watch(["feed"], () => {
    const newest = state.feed.filter(({ key }) => /^(message|broadcast):/.test(key)).pop()?.number ?? 0;
    if (newest && newest !== newestHeardOf) refresh();
    newestHeardOf = newest;
  });
}
