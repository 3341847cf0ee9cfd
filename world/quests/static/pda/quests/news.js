// Tells of finished steps, and of quests that are finished, open or are lost. It compares the list with the last
// that the player was told of, so it needs no socket and misses nothing in a gap.
import { fill } from "../../world/dom.js";
import { recall, remember } from "../storage/memory.js";
import { moneyText } from "../money.js";
import { showLoss, showNews } from "../screen/notices.js";
import { isLinked } from "../obstacles.js";
import { labelOf } from "../quest-objectives.js";
import { sinceReset, state, watch } from "../state.js";

/** @typedef {import("../types").Quest} Quest */

/** @param {Quest} quest */
export function rewardOf({ rewardXp, rewardMoney, rewardPoints, rewardItem }) {
  const parts = [
    rewardXp && fill(gettext("%(xp)s XP"), { xp: rewardXp }),
    rewardMoney && moneyText(rewardMoney),
    rewardPoints && fill(gettext("%(points)s points for your team"), { points: rewardPoints }),
    rewardItem,
  ].filter(Boolean);
  return parts.length ? fill(gettext("Reward: %(reward)s"), { reward: parts.join(", ") }) : "";
}

function announceFinished() {
  /** @type {Record<string, number> | null} */
  const announced = recall(sinceReset("quests finished"));
  for (const quest of state.quests) {
    if (!announced || (quest.completions ?? 0) <= (announced[quest.id] ?? 0)) continue;
    const lines = [
      `${gettext("Quest complete!")} ${quest.title}`,
      rewardOf(quest),
      quest.rewardWaiting && gettext("Your reward waits for a free slot in your bag."),
    ];
    showNews(lines.filter(Boolean).join("\n"));
  }
  // A quest may leave the list and come back, as when its phase starts again.
  const counts = Object.fromEntries(state.quests.map((one) => [one.id, one.completions]));
  remember(sinceReset("quests finished"), { ...announced, ...counts });
}

/** Only of a quest under way: its last step is told as its end. @param {Quest} quest */
const stepsDone = ({ status, objectives }) =>
  status === "active"
    ? objectives.flatMap(({ progress, count }, index) => (progress >= count ? [index] : []))
    : [];

function announceSteps() {
  /** @type {Record<string, number[]> | null} */
  const told = recall(sinceReset("steps done"));
  for (const quest of state.quests) {
    const fresh = stepsDone(quest).filter((index) => told && !told[quest.id]?.includes(index));
    if (!fresh.length) continue;
    const next = quest.ordered && quest.objectives.find(({ progress, count }) => progress < count);
    const lines = [
      quest.title,
      ...fresh.map((index) =>
        fill(gettext("Step done: %(step)s"), { step: labelOf(quest.objectives[index]) }),
      ),
      next && `${gettext("Next:")} ${labelOf(next)}`,
    ];
    showNews(lines.filter(Boolean).join("\n"));
  }
  const done = Object.fromEntries(state.quests.map((quest) => [quest.id, stepsDone(quest)]));
  remember(sinceReset("steps done"), { ...told, ...done });
}

function announceComingAndGoing() {
  const now = state.quests.map(({ id, title, status }) => ({ id, title, status }));
  /** @type {typeof now} */
  const before = recall(sinceReset("quests known")) ?? now;
  remember(sinceReset("quests known"), now);
  for (const { id, title, status } of before) {
    if (status === "completed" || now.some((one) => one.id === id)) continue;
    if (status === "active") showLoss(fill(gettext("Quest lost: %(title)s"), { title }));
    else showNews(fill(gettext("No longer on offer: %(title)s"), { title }));
  }
  for (const { id, title, status } of now)
    if (status !== "completed" && !before.some((one) => one.id === id))
      showNews(fill(gettext("New quest: %(title)s"), { title }));
}

function announce() {
  if (!isLinked() || document.hidden) return;
  announceSteps();
  announceFinished();
  announceComingAndGoing();
}

export function startQuestNews() {
  watch(["quests", "link"], announce);
  document.addEventListener("visibilitychange", announce);
}
