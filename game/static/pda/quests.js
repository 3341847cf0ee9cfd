import { byId, fill, h } from "../world/dom.js";
import { act } from "./api.js";
import { poll } from "./link.js";
import { serverText } from "./messages.js";
import { state, watch } from "./state.js";

/** @typedef {import("./types").Quest} Quest */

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

/** @param {Quest} quest */
function questView(quest) {
  const status = {
    available: gettext("Available"),
    active: gettext("Active"),
    completed: gettext("Completed"),
  };
  const reward = [
    quest.rewardXp && fill(gettext("%(xp)s XP"), { xp: quest.rewardXp }),
    quest.rewardItem,
  ].filter(Boolean);
  const again = quest.status === "completed" && quest.repeatable;
  const accept = () => act(`quests/${quest.id}/accept`).then(poll);
  return h(
    "article",
    { class: "card", "data-status": quest.status },
    h("header", {}, h("h3", {}, quest.title), h("span", { class: "tag" }, status[quest.status])),
    quest.description && h("p", { class: "dim" }, quest.description),
    ...quest.objectives.map(objectiveView),
    quest.message && h("p", { class: "waiting" }, serverText(quest.message)),
    reward.length > 0 &&
      h("p", { class: "dim" }, fill(gettext("Reward: %(reward)s"), { reward: reward.join(", ") })),
    quest.rewardWaiting &&
      h("p", { class: "waiting" }, gettext("Your reward waits for a free slot in your bag.")),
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
    ...quests.map(questView),
  );
}

export const startQuests = () => watch(["quests"], render);
