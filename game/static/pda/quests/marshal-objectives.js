// Objectives that a marshal confirms. Only a game that has them loads the badge.
import { showRefusal } from "../screen/notices.js";
import { isLinked } from "../obstacles.js";
import { addObjectiveLook, dueObjectives, objectiveButton } from "../quest-objectives.js";
import { state, watch } from "../state.js";

const loadBadge = () => import("../badge.js");

const show = () =>
  loadBadge().then(
    ({ showBadge }) => showBadge(gettext("Let a marshal scan this. You need no signal for it.")),
    () => showRefusal(gettext("A part of the PDA did not load. Reload the page when you have signal.")),
  );

addObjectiveLook("confirm", {
  wording: "%(name)s",
  help: () => [objectiveButton(gettext("Show my badge to a marshal"), show)],
});

/** @param {import("../types").Objective} objective */
const needsMarshal = ({ kind }) => kind === "confirm";

export function startQuestBadge() {
  let awaited = "";
  watch(["quests", "link"], () => {
    const before = awaited;
    awaited = JSON.stringify(dueObjectives().filter(needsMarshal));
    const isConfirmed = awaited !== before;
    if (!isLinked() || !state.quests.some((quest) => quest.objectives.some(needsMarshal))) return;
    loadBadge()
      .then(({ hideBadge, keepBadge }) => {
        if (isConfirmed) hideBadge();
        return keepBadge();
      })
      .catch(() => "The next change tries again.");
  });
}
