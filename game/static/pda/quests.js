import { byId, fill, h } from "../world/dom.js";
import { recall, remember } from "./memory.js";
import { serverText } from "./messages.js";
import { showNews } from "./notices.js";
import { isLinked, showObstacle, watchObstacles, whyNot } from "./obstacles.js";
import { addEntryKind, submit, waiting } from "./outbox.js";
import { state, watch } from "./state.js";

/** @typedef {import("./types").Quest & {completions?: number}} Quest */

const ORDER = ["active", "available", "completed"];

/** @param {Quest["objectives"][number]} objective */
function objectiveView({ kind, name, count, progress }) {
  const label = fill(kind === "kill" ? gettext("Defeat %(name)s") : gettext("Collect %(name)s"), { name });
  return h(
    "div",
    { class: "objective" },
    h("span", {}, label),
    h("b", {}, `${progress}/${count}`),
    h("progress", { max: count, value: progress, "aria-label": label }),
  );
}

const reason = h("p");

const waitingIds = () => waiting("quest").flatMap((entry) => (entry.isLate ? [entry.id] : []));

/** @param {Quest} quest */
function rewardOf({ rewardXp, rewardItem }) {
  const parts = [rewardXp && fill(gettext("%(xp)s XP"), { xp: rewardXp }), rewardItem].filter(Boolean);
  return parts.length ? fill(gettext("Reward: %(reward)s"), { reward: parts.join(", ") }) : "";
}

/** By counting, so that it needs no socket and misses nothing in a gap. */
function announceFinished() {
  if (!isLinked() || document.hidden) return;
  /** @type {Record<string, number> | null} */
  const announced = recall("quests finished");
  const quests = /** @type {Quest[]} */ (state.quests);
  for (const quest of quests) {
    if (!announced || (quest.completions ?? 0) <= (announced[quest.id] ?? 0)) continue;
    const lines = [
      `${gettext("Quest complete!")} ${quest.title}`,
      rewardOf(quest),
      quest.rewardWaiting && gettext("Your reward waits for a free slot in your bag."),
    ];
    showNews(lines.filter(Boolean).join("\n"));
  }
  remember("quests finished", Object.fromEntries(quests.map((one) => [one.id, one.completions])));
}

/** @param {Quest} quest */
function questView(quest) {
  const status = {
    available: gettext("Available"),
    active: gettext("Active"),
    completed: gettext("Completed"),
  };
  const reward = rewardOf(quest);
  const again = quest.status === "completed" && quest.repeatable;
  const label = fill(gettext("Quest: %(title)s"), { title: quest.title });
  const accept = () => submit({ kind: "quest", route: `quests/${quest.id}/accept`, label, id: quest.id });
  const waits = quest.status !== "active" && waitingIds().includes(quest.id);
  return h(
    "article",
    { class: "card", "data-status": quest.status },
    h("header", {}, h("h3", {}, quest.title), h("span", { class: "tag" }, status[quest.status])),
    quest.description && h("p", { class: "dim" }, quest.description),
    ...quest.objectives.map(objectiveView),
    quest.message && h("p", { class: "waiting" }, serverText(quest.message)),
    reward && h("p", { class: "dim" }, reward),
    quest.rewardWaiting &&
      h("p", { class: "waiting" }, gettext("Your reward waits for a free slot in your bag.")),
    waits &&
      h(
        "p",
        { class: "waiting" },
        gettext("Waits in your outbox. What you find from now on will count once it is accepted."),
      ),
    !waits &&
      (again || quest.status === "available") &&
      h(
        "button",
        { class: "button primary", type: "button", onclick: accept },
        again ? gettext("Accept again") : gettext("Accept"),
      ),
  );
}

function render() {
  const quests = [...state.quests].sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  const open = quests.filter((quest) => quest.status !== "completed").length;
  byId("quest-count").textContent = open ? String(open) : "";
  const hint = quests.length
    ? gettext("Progress counts from when you accept.")
    : gettext("There are no quests yet.");
  byId("view-quests").replaceChildren(
    h("h2", {}, gettext("Quests")),
    h("p", { class: "dim" }, hint),
    reason,
    ...quests.map(questView),
  );
}

function explain() {
  const buttons = byId("view-quests").querySelectorAll("button");
  showObstacle(buttons.length ? whyNot({ canWait: true }) : null, reason, buttons);
}

export function startQuests() {
  // At once, the card itself shows it.
  addEntryKind("quest", { outcome: (_body, entry) => (entry.isLate ? gettext("Quest accepted.") : "") });
  watch(["quests"], render);
  let drawn = String(waitingIds());
  watch(["outbox"], () => {
    if (drawn === String(waitingIds())) return;
    drawn = String(waitingIds());
    render();
    explain();
  });
  watchObstacles(["quests"], explain);
  watch(["quests", "link"], announceFinished);
  document.addEventListener("visibilitychange", announceFinished);
}
