// "I'm hit" takes two taps, far apart and in good time, which a pocket is unlikely to make.
import {
  addEntryKind,
  addMapButton,
  ask,
  byId,
  clockText,
  closeDialog,
  fill,
  h,
  showRefusal,
  state,
  submit,
  waiting,
  watchObstacles,
  whyNot,
} from "../pda/toolkit.js";

const [SOONEST_MS, LATEST_MS] = [400, 12_000];

export const usesDeath = () => Boolean(state.game?.hasDeath || state.game?.hasDeadlyEmission);
/** What the PDA has worked out with no signal, or else what the server said. */
export const lifeNow = () => state.foreseen ?? state.player;
/** One that has had to wait is part of what the PDA works out. */
export const isHitOnItsWay = () =>
  [...waiting("hit"), ...waiting("wound")].some((hit) => !(hit.isLate && state.foreseen));

/** @param {number} count */
export const livesText = (count) => fill(gettext("Lives left: %(count)s"), { count });

/** @param {string} code */
export const grouped = (code) => `${code.slice(0, 4)}-${code.slice(4)}`;

export const isTreatable = () =>
  (lifeNow()?.treatments ?? 0) < (state.game?.wounds?.treatmentsPerLife ?? Infinity);

/** What would follow if they died now. */
export function wayBackText() {
  const { lives, hasBases, baseTeamIds, returnSeconds } = /** @type {any} */ (state.game);
  if (lives && (lifeNow()?.deaths ?? 0) + 1 >= lives)
    return gettext("This is your last life. Only a marshal can bring you back.");
  const hasBase = hasBases && (!baseTeamIds || baseTeamIds.includes(state.player?.team?.id));
  if (hasBase && !lifeNow()?.lastBase?.leavesNone) return gettext("To return, go to a base and wait there.");
  if (returnSeconds === undefined) return gettext("You return after a wait.");
  return fill(gettext("You return after %(time)s."), { time: clockText(returnSeconds) });
}

function whatFollows() {
  const wounds = state.game?.wounds;
  if (!wounds) return gettext("You will be dead.");
  let text = gettext("You will be wounded, and die in %(time)s unless a teammate treats you.");
  if (wounds.medicsOnly)
    text = gettext("You will be wounded, and die in %(time)s unless a medic treats you.");
  if (!isTreatable()) text = gettext("You have no treatment left: you will be wounded, and die in %(time)s.");
  return `${fill(text, { time: clockText(wounds.bleedOutSeconds) })} ${gettext("If you die:")}`;
}

/** The number tells a second death with no signal from a double tap. @param {string} label */
export const reportDeath = (label) =>
  submit({ kind: "hit", route: "life/die", body: { death: (lifeNow()?.deaths ?? 0) + 1 }, label });

async function confirmHit() {
  const lives = state.game?.lives;
  const left = lives && livesText(Math.max(lives - (lifeNow()?.deaths ?? 0), 1));
  const warning = h("p", {}, `${whatFollows()} ${wayBackText()}`);
  const content = [warning, ...(left ? [h("p", { class: "dim" }, left)] : [])];
  const answer = ask({ title: gettext("Are you hit?"), content, agree: gettext("I'm hit"), style: "danger" });
  const agree = /** @type {HTMLButtonElement} */ (byId("dialog").querySelector(".danger"));
  agree.disabled = true;
  setTimeout(() => (agree.disabled = false), SOONEST_MS);
  setTimeout(() => warning.isConnected && closeDialog(), LATEST_MS);
  return answer;
}

async function onPress() {
  const obstacle = whyNot({ canWait: true });
  if (obstacle) return showRefusal(obstacle.text);
  if (!(await confirmHit())) return;
  const [label, number] = [gettext("I'm hit"), (lifeNow()?.wounds ?? 0) + 1];
  await (state.game?.wounds
    ? submit({ kind: "wound", route: "life/hit", body: { number }, label })
    : reportDeath(label));
}

/** @param {{alive: boolean, wound?: object | null}} life @param {import("../pda/toolkit.js").Entry} entry */
function outcome({ alive, wound }, { isLate }) {
  if (isLate) return gettext("Your hit has been reported.");
  return alive && !wound ? gettext("You are back in the game.") : "";
}

export function startHitButton() {
  const button = h(
    "button",
    { type: "button", id: "hit", class: "button", onclick: onPress },
    gettext("I'm hit"),
  );
  addMapButton(button);
  for (const kind of ["hit", "wound"]) addEntryKind(kind, { outcome, quiet: true });
  watchObstacles([], () => {
    button.hidden =
      !usesDeath() || Boolean(state.game?.ended || lifeNow()?.death || lifeNow()?.wound) || isHitOnItsWay();
    button.toggleAttribute("data-blocked", Boolean(whyNot({ canWait: true })));
  });
}
