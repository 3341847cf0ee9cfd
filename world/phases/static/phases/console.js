// The console's list of phases, emissions and timed messages.
import { call, read } from "../console/api.js";
import { ignoreSecondTap } from "../console/double-tap.js";
import { command } from "../console/registry.js";
import { kindOf, serverNow, state, watch } from "../console/state.js";
import { clockText } from "../world/clock.js";
import { ask } from "../world/dialog.js";
import { byId, fill, h, pageData } from "../world/dom.js";

/**
 * @typedef {object} Plan
 * @property {string} kind
 * @property {string} name
 * @property {string} detail
 * @property {string | null} startsAt
 * @property {string | null} endsAt
 * @property {string} state
 * @property {string | null} startRoute
 * @property {string | null} startLabel
 * @property {string | null} endRoute
 */

const RETRY_MS = 5000;
const COUNTED_DOWN_MS = 86_400_000;
// So that a long story does not push the feed off the screen.
const MOST_WAITING = 4;
const SUBJECTS = pageData("timeline-subjects");

const list = h("ol", { class: "rows" });
const [later, past] = [fold(), fold()];
const section = h("section", { id: "timeline" }, h("h2", {}, gettext("Timeline")), past, list, later);
/** @type {Map<HTMLElement, () => string>} */
const countdowns = new Map();
let [round, newestHeardOf, shown] = [0, 0, ""];
let game = state.game;

function fold() {
  return h("details", {}, h("summary"), h("ol", { class: "rows" }));
}

/** @param {HTMLElement} folded @param {string} title @param {Plan[]} plans */
function fillFold(folded, title, plans) {
  folded.hidden = !plans.length;
  folded.children[0].textContent = `${title} (${plans.length})`;
  folded.children[1].replaceChildren(...plans.map(line));
}

/** In the game's zone, and with its day unless that is today. @param {string} moment */
function timeOf(moment) {
  const [date, timeZone, language] = [new Date(moment), game?.timeZone, document.documentElement.lang];
  const dayOf = (/** @type {Date} */ one) => one.toLocaleDateString("en", { timeZone });
  const isToday = dayOf(date) === dayOf(new Date(serverNow()));
  return date.toLocaleString(language, {
    ...(!isToday && { day: "numeric", month: "short" }),
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZone,
  });
}

/** @param {Plan} plan */
function timesOf({ state, startsAt, endsAt }) {
  if (startsAt) return [startsAt, endsAt].flatMap((one) => (one ? [timeOf(one)] : [])).join(" – ");
  if (state === "ended") return gettext("did not take place");
  const until = endsAt && fill(gettext("until %(time)s"), { time: timeOf(endsAt) });
  return [gettext("waits for a GM"), until].filter(Boolean).join(", ");
}

/** @param {Plan} plan */
function statusOf({ state, startsAt, endsAt }) {
  const isRunning = state === "running";
  const next = isRunning ? endsAt : state === "waiting" && startsAt;
  const left = next && !game?.endedAt ? Date.parse(next) - serverNow() : Infinity;
  if (left > COUNTED_DOWN_MS) return isRunning ? gettext("Running") : "";
  if (left <= 0 && game?.pausedAt) return gettext("waits for the resume");
  const text = isRunning ? gettext("ends in %(time)s") : gettext("in %(time)s");
  return fill(text, { time: clockText(left / 1000) });
}

/** @param {Plan} plan @param {string} route @param {string} label @param {string} consequence @param {string} style */
function action(plan, route, label, consequence, style) {
  return command("run", label, async () => {
    ignoreSecondTap();
    const content = [[plan.kind, plan.name].filter(Boolean).join(": "), consequence].map((text) =>
      h("p", {}, text),
    );
    if (!(await ask({ title: `${label}?`, content, agree: label, style }))) return;
    ignoreSecondTap();
    if (await call("POST", route)) await refresh();
  });
}

/** @param {Plan} plan */
function line(plan) {
  const status = h("em");
  countdowns.set(status, () => statusOf(plan));
  const facts = [plan.name && plan.kind, timesOf(plan)].filter(Boolean).join(" · ");
  const ending = gettext("What belongs to it goes out of play.");
  return h(
    "li",
    { class: plan.state },
    h(
      "div",
      {},
      h("b", {}, plan.name || plan.kind),
      h("small", {}, facts, " ", status),
      plan.state === "waiting" && plan.detail && h("small", { class: "detail" }, plan.detail),
    ),
    plan.startRoute &&
      action(plan, plan.startRoute, plan.startLabel ?? gettext("Start now"), plan.detail, "primary"),
    plan.endRoute && action(plan, plan.endRoute, gettext("End now"), ending, "danger"),
  );
}

function tick() {
  for (const [element, text] of countdowns) if (element.textContent !== text()) element.textContent = text();
}

/** @param {Plan[]} plans */
function draw(plans) {
  const [ended, running, waiting] = ["ended", "running", "waiting"].map((state) =>
    plans.filter((plan) => plan.state === state),
  );
  // What waits for a GM is never folded away: nothing else would start it.
  const folded = waiting.filter((plan) => plan.startsAt).slice(MOST_WAITING);
  countdowns.clear();
  fillFold(past, gettext("Earlier"), ended);
  list.replaceChildren(...[...running, ...waiting.filter((plan) => !folded.includes(plan))].map(line));
  fillFold(later, gettext("Later"), folded);
  tick();
  if (!plans.length) section.remove();
  else if (!section.isConnected) byId("attention").after(section);
}

async function refresh() {
  const thisRound = ++round;
  const page = await read("timeline");
  if (thisRound !== round) return;
  if (!page) return void setTimeout(() => state.live && refresh(), RETRY_MS);
  if (shown !== (shown = JSON.stringify([page, game?.timeZone]))) draw(page.items);
}

// Each snapshot, as after a lost connection, brings a new `state.game`.
watch(["rows"], () => {
  const newest =
    state.feed.filter(({ key }) => SUBJECTS.includes(kindOf(key))).pop()?.number ?? newestHeardOf;
  if (game === state.game && newest === newestHeardOf) return;
  [game, newestHeardOf] = [state.game, newest];
  refresh();
});
setInterval(tick, 1000);
