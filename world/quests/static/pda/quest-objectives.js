// How each kind of objective reads, and what it offers to do.
import { clockText } from "../world/clock.js";
import { fill, h } from "../world/dom.js";
import { state } from "./state.js";

/**
 * @typedef {import("./types").Quest} Quest
 * @typedef {import("./types").Objective} Objective
 * @typedef {object} ObjectiveLook
 * @property {string} wording with `%(name)s`
 * @property {(objective: Objective, quest: Quest) => (HTMLElement | false)[]} [help] shown while it can be worked on
 */

/** @type {Map<string, ObjectiveLook>} */
const looks = new Map();

/** Without it, an objective shows its name alone. @param {string} kind @param {ObjectiveLook} look */
export const addObjectiveLook = (kind, look) => looks.set(kind, look);

/** @param {Objective} objective @param {Quest} quest */
const isDue = ({ progress, count, locked }, { status }) => status === "active" && progress < count && !locked;

/** What the player can work on now. */
export const dueObjectives = () =>
  state.quests.flatMap((quest) => quest.objectives.filter((one) => isDue(one, quest)));

/** @param {Objective} objective @param {Quest} quest */
function standing(objective, quest) {
  const { kind, seconds, count, progress } = objective;
  if (kind === "collect" || kind === "kill" || (count > 1 && !seconds)) return `${progress}/${count}`;
  if (progress >= count) return "✓";
  return seconds && progress && isDue(objective, quest)
    ? fill(gettext("%(time)s left"), { time: clockText(count - progress) })
    : "";
}

/** @param {Objective} objective */
export function labelOf({ kind, name, seconds }) {
  const wording =
    seconds && kind === "visit" ? gettext("Stay at %(name)s for %(time)s") : looks.get(kind)?.wording;
  return fill(wording ?? "%(name)s", { name, time: clockText(seconds ?? 0) });
}

/** @param {Objective} objective @param {Quest} quest */
export function objectiveView(objective, quest) {
  const { kind, count, progress, locked } = objective;
  const label = labelOf(objective);
  const step = quest.ordered ? `${quest.objectives.indexOf(objective) + 1}. ` : "";
  const isNext = quest.ordered && isDue(objective, quest);
  const hasBar = count > 1 || kind === "collect" || kind === "kill";
  return h(
    "div",
    { class: locked ? "objective dim" : "objective", "aria-current": isNext && "step" },
    h("span", {}, step, isNext && h("strong", { class: "waiting" }, gettext("Next:"), " "), label),
    h("b", {}, standing(objective, quest)),
    hasBar && !locked && h("progress", { max: count, value: progress, "aria-label": label }),
    ...((isDue(objective, quest) && looks.get(kind)?.help?.(objective, quest)) || []),
  );
}

/** @param {string} label @param {() => unknown} onclick */
export function objectiveButton(label, onclick) {
  const button = h("button", { class: "button", type: "button", onclick }, label);
  button.style.width = "100%";
  return button;
}

addObjectiveLook("collect", { wording: gettext("Collect %(name)s") });
addObjectiveLook("kill", { wording: gettext("Defeat %(name)s") });
addObjectiveLook("scan", { wording: gettext("Find and scan %(name)s") });
