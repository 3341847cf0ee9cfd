// Keeps the player's briefings on the phone, and asks for their confirmation.
import {
  addBar,
  addEntryKind,
  addStrip,
  ask,
  byId,
  h,
  isLinked,
  recall,
  remember,
  request,
  state,
  submit,
  update,
  waiting,
  watch,
} from "../pda/toolkit.js";

/** @typedef {{id: string, title: string, html: string, confirmed: boolean}} Briefing */

const RETRY_MS = 10_000;

/** @type {Briefing[]} */
let kept = recall("briefings") ?? [];
// What was last asked for. Each page load asks once, since another phone may have confirmed.
let asked = "";

const wanted = () => `${state.game?.briefingVersion} ${state.player?.team?.id}`;

function unconfirmed() {
  const onTheirWay = waiting("briefing").flatMap((entry) => entry.body.ids);
  return kept.filter((one) => !one.confirmed && !onTheirWay.includes(one.id));
}

/** @param {Briefing[]} briefings @param {string[]} ids */
const confirming = (briefings, ids) =>
  briefings.map((one) => ({ ...one, confirmed: one.confirmed || ids.includes(one.id) }));

/** @param {Briefing[]} briefings */
function keep(briefings) {
  remember("briefings", (kept = briefings));
  // Buttons look for obstacles again when the game changes.
  update({ game: state.game }, { force: true });
}

async function refresh() {
  const version = wanted();
  if (!state.game || !isLinked() || asked === version) return;
  asked = version;
  const answer = await request("briefings");
  if (asked !== version) return;
  if (answer.ok) {
    const confirmed = kept.filter((one) => one.confirmed).map((one) => one.id);
    // This answer may be older than a confirmation.
    return keep(confirming(answer.body.items, confirmed));
  }
  setTimeout(() => {
    asked = "";
    refresh();
  }, RETRY_MS);
}

/** The server has made the HTML safe. @param {Briefing} briefing */
function article({ title, html }) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const link of body.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
  return h("article", { class: "briefing" }, h("h1", {}, title), ...body.childNodes);
}

async function read() {
  const unread = unconfirmed();
  const title = gettext("Briefing");
  const content = [...unread, ...kept.filter((one) => !unread.includes(one))].map(article);
  const agreed = ask({ title, content, agree: unread.length ? gettext("I have read it") : undefined });
  byId("dialog").scrollTop = 0;
  const body = { ids: unread.map((one) => one.id) };
  if (await agreed) submit({ kind: "briefing", route: "briefings/confirm", body, label: title });
}

const opener = (/** @type {string} */ label) =>
  h("button", { type: "button", class: "button", onclick: read }, label);
const underMore = opener(gettext("Briefing"));
const show = addStrip("briefing", opener(gettext("Read")));
const firstRead = () => gettext("Read and confirm the briefing first.");

byId("view-more").prepend(underMore);
addEntryKind("briefing", {
  // What waits for it must not hold it up.
  urgent: true,
  outcome(_body, { body: { ids } }) {
    keep(confirming(kept, ids));
    return gettext("Briefing confirmed");
  },
});
addBar(
  () =>
    state.game?.briefingRequired &&
    unconfirmed().length > 0 && { label: gettext("Briefing"), text: firstRead() },
);
watch(["game", "player", "link"], refresh);
watch(["game", "outbox"], () => {
  underMore.hidden = !kept.length;
  const title = state.game?.briefingRequired ? firstRead() : gettext("There is a briefing for you.");
  show(unconfirmed().length && !state.game?.ended ? { title, lines: [], level: "warn" } : null);
});
