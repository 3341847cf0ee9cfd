// Objectives that a marshal confirms: on a player's card, or after scanning them.
import { ask } from "../world/dialog.js";
import { byId, fill, h } from "../world/dom.js";
import { call, read } from "./api.js";
import { scanPlayer } from "./player-scanner.js";
import { addKind, button, kinds, may } from "./registry.js";
import { kindOf, onChange, redraw, select, state, watch } from "./state.js";

/** @typedef {{questId: string, title: string, objective: number, text: string, count: number, progress: number}} Task */
/** @typedef {{player: {id: string, name: string, teamId: string | null}, confirmable: Task[]}} ToConfirm */

const RETRY_MS = 5000;
// The next objective moves up under the finger, which must not confirm that one too.
const SETTLING_MS = 700;
const STORY_EVENTS = /^(quest|progress|phase|player|team):/;

const scanButton = button(gettext("Scan a player"), () => scanPlayer(identify));
/** @type {{playerId: string, tasks: Task[], done: string}} of the selected player */
let shown = { playerId: "", tasks: [], done: "" };
let [round, newestHeardOf, wasLive, isBusy] = [0, 0, false, false];

async function findOutIfUsed() {
  const page = await read("quests?limit=1000");
  if (!page) return void setTimeout(() => state.live && findOutIfUsed(), RETRY_MS);
  const objectives = page.items.flatMap((/** @type {any} */ quest) => quest.objectives);
  scanButton.hidden =
    Boolean(state.game?.endedAt) || !objectives.some((/** @type {any} */ one) => one.kind === "confirm");
  refreshCard();
}

async function refreshCard() {
  const [key, thisRound] = [state.selected ?? "", ++round];
  const playerId = kindOf(key) === "player" && !scanButton.hidden ? key.split(":")[1] : "";
  if (playerId !== shown.playerId) shown = { playerId, tasks: [], done: "" };
  const answer = playerId && (await read(`players/${playerId}/quests`));
  if (!answer || thisRound !== round) return;
  shown.tasks = answer.confirmable;
  redraw(key);
}

/** @param {string} playerId @param {Task} task @param {(left: ToConfirm, told: string) => unknown} onDone */
function taskButton(playerId, { questId, title, objective, text, count, progress }, onDone) {
  async function confirm() {
    if (isBusy) return;
    isBusy = true;
    const left = await call("POST", `players/${playerId}/quests/${questId}/confirm`, { objective });
    if (left) onDone(left, `✓ ${fill(gettext("Confirmed: %(name)s"), { name: text })}`);
    await refreshCard();
    setTimeout(() => (isBusy = false), left ? SETTLING_MS : 0);
  }
  const element = button(fill(gettext("Confirm: %(name)s"), { name: text }), confirm, "primary task");
  element.append(h("small", {}, count > 1 ? `${title} (${progress}/${count})` : title));
  return element;
}

/** @param {ToConfirm} found @param {string} [done] */
function showTasks({ player, confirmable }, done = "") {
  const buttons = confirmable.map((task) => taskButton(player.id, task, showTasks));
  const nothing = gettext(
    "Nothing to confirm now. They may have to accept the quest, or do an earlier step.",
  );
  const line = h("p", { role: "status" }, done || (buttons.length ? "" : nothing));
  const next = button(gettext("Scan the next"), () => scanPlayer(identify));
  ask({ title: player.name, content: [line, ...buttons, next] });
}

/** @param {import("./player-scanner.js").Shown} badge */
async function identify(badge) {
  const found = await call("POST", "badges/identify", badge);
  if (!found) return;
  select(`player:${found.player.id}`);
  showTasks(found);
}

/** A phone's camera app opens the badge as an address. */
function useAddress() {
  if (!location.hash.startsWith("#player=")) return;
  identify({ text: location.href });
  history.replaceState(history.state, "", location.pathname + location.search);
}

function addToCards() {
  const plainCard = kinds.get("player")?.card;
  addKind("player", {
    ...kinds.get("player"),
    card(row) {
      const { facts = [], actions = [] } = plainCard?.(row) ?? {};
      const mine = shown.playerId === row.id ? shown : { tasks: [], done: "" };
      const buttons = mine.tasks.map((task) => taskButton(row.id, task, (_left, told) => (mine.done = told)));
      return { facts: [...facts, mine.done], actions: [...buttons, ...actions] };
    },
  });
}

export function startConfirming() {
  if (!may("run")) return;
  document.head.append(
    h("link", { rel: "stylesheet", href: new URL("confirming.css", import.meta.url).href }),
  );
  Object.assign(scanButton, { id: "scan-player", hidden: true });
  byId("message-all").after(scanButton);
  addToCards();
  addEventListener("hashchange", useAddress);
  onChange(["selected"], refreshCard);
  watch(["live", "game"], () => {
    const isLive = state.live && Boolean(state.game);
    if (isLive && !wasLive) findOutIfUsed().then(useAddress);
    wasLive = isLive;
  });
  onChange(["feed"], () => {
    const news = state.feed.filter(({ number }) => number > newestHeardOf);
    newestHeardOf = state.feed[state.feed.length - 1]?.number ?? newestHeardOf;
    if (news.some(({ key }) => /^(quest|game):/.test(key))) findOutIfUsed();
    else if (news.some(({ key }) => STORY_EVENTS.test(key))) refreshCard();
  });
}
