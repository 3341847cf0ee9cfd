// Objectives that a marshal confirms.
import { hideBadge, keepBadge, showBadge } from "../badge.js";
import { isLinked } from "../obstacles.js";
import { addObjectiveLook, dueObjectives, objectiveButton } from "../quest-objectives.js";
import { state, watch } from "../state.js";

const show = () => showBadge(gettext("Let a marshal scan this. You need no signal for it."));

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
    if (isConfirmed) hideBadge();
    keepBadge();
  });
}
