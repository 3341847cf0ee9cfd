// Claims that arrived second but say that they were earlier.
import { byId, fill, h } from "../world/dom.js";
import { call, read } from "./api.js";
import { command } from "./registry.js";
import { state, watch } from "./state.js";

const RETRY_MS = 5000;
const MOST_LISTED = 10;
// The next claim moves up under the finger, which must not settle that one too.
const SETTLING_MS = 700;

const list = h("div");
const section = h("section", { id: "disputes", hidden: true });
let [round, newestHeardOf, shown, isBusy, wasLive] = [0, 0, "", false, false];

/** @param {string} moment */
const timeOf = (moment) =>
  new Date(moment).toLocaleTimeString(undefined, {
    timeStyle: "medium",
    hourCycle: "h23",
    timeZone: state.game?.timeZone,
  });

/** @param {string} route */
async function settle(route) {
  if (isBusy) return;
  isBusy = true;
  const isDone = await call("POST", route);
  await refresh();
  setTimeout(() => (isBusy = false), isDone ? SETTLING_MS : 0);
}

/** @param {any} dispute */
function entry({ id, name, canMove, claimant, claimedAt, winner, wonAt }) {
  const facts = {
    claimant: claimant.name,
    claimedAt: timeOf(claimedAt),
    winner: winner?.name ?? gettext("a deleted player"),
    wonAt: timeOf(wonAt),
  };
  const text = gettext("%(claimant)s claims it for %(claimedAt)s. It went to %(winner)s, for %(wonAt)s.");
  return h(
    "article",
    {},
    h("b", {}, name),
    h("p", {}, fill(text, facts)),
    canMove &&
      command("run", fill(gettext("Move to %(claimant)s"), facts), () => settle(`disputes/${id}/move`)),
    command("run", gettext("Dismiss"), () => settle(`disputes/${id}/dismiss`)),
  );
}

async function refresh() {
  const thisRound = ++round;
  const page = await read(`disputes?limit=${MOST_LISTED}`, RETRY_MS);
  if (thisRound !== round) return;
  if (!page) return void setTimeout(() => state.live && refresh(), RETRY_MS);
  if (shown === (shown = JSON.stringify(page))) return;
  const count = page.count - page.items.length;
  list.replaceChildren(...page.items.map(entry));
  if (count) list.append(h("p", { class: "quiet" }, fill(gettext("and %(count)s more"), { count })));
  section.hidden = !page.count;
}

export function startDisputes() {
  const caution = gettext("The times are the phones' own word. Quest progress and XP are not taken back.");
  section.append(
    h("h2", {}, gettext("Claims that say they were earlier")),
    h("p", { class: "quiet" }, caution),
    list,
  );
  byId("attention").before(section);
  watch(["live", "game"], () => {
    const isLive = state.live && Boolean(state.game);
    if (isLive && !wasLive) refresh();
    wasLive = isLive;
  });
  watch(["feed"], () => {
    const concerns = section.hidden ? /^dispute:/ : /^(dispute|player):/;
    const newest = state.feed.filter(({ key }) => concerns.test(key)).pop()?.number ?? 0;
    if (newest && newest !== newestHeardOf) refresh();
    newestHeardOf = newest;
  });
}
