import { byId, fill, h } from "../../world/dom.js";
import { serverText } from "../connection/server-messages.js";
import { showObstacle, watchObstacles, whyNot } from "../obstacles.js";
import { addEntryKind, submit, waiting } from "../outbox.js";
import { startQuestBadge } from "./marshal-objectives.js";
import { rewardOf, startQuestNews } from "./news.js";
import { objectiveView } from "../quest-objectives.js";
import "./visit-objectives.js";
import { showTab } from "../screen/tabs.js";
import { state, watch } from "../state.js";

/** @typedef {import("../types").Quest} Quest */

const ORDER = ["active", "available", "completed"];

const reason = h("p");

const waitingIds = () => waiting("quest").flatMap((entry) => (entry.isLate ? [entry.id] : []));

/** By this phone's clock, with the day unless it is today. @param {string} moment */
function timeOf(moment) {
  const date = new Date(moment);
  const dateStyle = date.toDateString() === new Date().toDateString() ? undefined : "medium";
  return date.toLocaleString(document.documentElement.lang, {
    dateStyle,
    timeStyle: "short",
    hourCycle: "h23",
  });
}

/** @param {Quest} quest */
function termsOf({ status, repeatable, shared, closesAt, placesLeft }) {
  const isOpen = status !== "completed" || repeatable;
  const terms = [
    shared && gettext("Team quest"),
    isOpen && closesAt && fill(gettext("Closes: %(time)s"), { time: timeOf(closesAt) }),
    isOpen &&
      placesLeft &&
      fill(ngettext("%(count)s place left", "%(count)s places left", placesLeft), { count: placesLeft }),
  ];
  return terms.filter(Boolean).join(" · ");
}

/** @param {Quest} quest */
const canAccept = ({ status, repeatable }) =>
  status === "available" || (status === "completed" && repeatable);

/** @param {Quest} quest */
function questView(quest) {
  const status = {
    available: gettext("Available"),
    active: gettext("Active"),
    completed: gettext("Completed"),
  };
  const [reward, terms] = [rewardOf(quest), termsOf(quest)];
  const label = fill(gettext("Quest: %(title)s"), { title: quest.title });
  const accept = () => submit({ kind: "quest", route: `quests/${quest.id}/accept`, label, id: quest.id });
  const waits = quest.status !== "active" && waitingIds().includes(quest.id);
  return h(
    "article",
    { class: "card", "data-status": quest.status },
    h("header", {}, h("h3", {}, quest.title), h("span", { class: "tag" }, status[quest.status])),
    terms && h("p", { class: "waiting" }, terms),
    quest.description && h("p", { class: "dim" }, quest.description),
    ...quest.objectives.map((objective) => objectiveView(objective, quest)),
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
      canAccept(quest) &&
      h(
        "button",
        { class: "button primary", type: "button", onclick: accept },
        quest.status === "completed" ? gettext("Accept again") : gettext("Accept"),
      ),
  );
}

function render() {
  const quests = [...state.quests].sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  const open = quests.filter((quest) => quest.status !== "completed").length;
  byId("quest-count").textContent = open ? String(open) : "";
  showTab("quests", quests.length > 0);
  const hint = quests.some((quest) => !quest.assigned) && gettext("Progress counts from when you accept.");
  byId("view-quests").replaceChildren(
    h("h2", {}, gettext("Quests")),
    h("p", { class: "dim" }, hint),
    reason,
    ...quests.map(questView),
  );
}

function explain() {
  const buttons = byId("view-quests").querySelectorAll(".card > button");
  showObstacle(buttons.length ? whyNot({ canWait: true }) : null, reason, buttons);
}

export function startQuests() {
  // At once, the card itself shows it.
  addEntryKind("quest", { outcome: (_body, entry) => (entry.isLate ? gettext("Quest accepted.") : "") });
  watch(["quests", "lateParts"], render);
  let drawn = String(waitingIds());
  watch(["outbox"], () => {
    if (drawn === String(waitingIds())) return;
    drawn = String(waitingIds());
    render();
    explain();
  });
  watchObstacles(["quests"], explain);
  startQuestNews();
  startQuestBadge();
}
