// "I'm hit" takes two taps, far apart and in good time, which a pocket is unlikely to make.
import {
  addEntryKind,
  ask,
  byId,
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

const [SOONEST_MS, LATEST_MS] = [400, 8000];

export const usesDeath = () => Boolean(state.game?.hasDeath || state.game?.hasDeadlyEmission);
/** What the PDA has worked out with no signal, or else what the server said. */
export const lifeNow = () => state.foreseen ?? state.player;
/** One that has had to wait is part of what the PDA works out. */
export const isHitOnItsWay = () => waiting("hit").some((hit) => !(hit.isLate && state.foreseen));

/** @param {number} count */
export const livesText = (count) => fill(gettext("Lives left: %(count)s"), { count });

async function confirmHit() {
  const lives = state.game?.lives;
  const left = lives && livesText(Math.max(lives - (lifeNow()?.deaths ?? 0), 1));
  const warning = h("p", {}, gettext("You will be dead. Only a marshal can undo that."));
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
  // The number tells a second death with no signal from a double tap.
  const body = { death: (lifeNow()?.deaths ?? 0) + 1 };
  if (await confirmHit()) await submit({ kind: "hit", route: "life/die", body, label: gettext("I'm hit") });
}

/** @param {{alive: boolean}} life @param {import("../pda/toolkit.js").Entry} entry */
function outcome({ alive }, { isLate }) {
  if (isLate) return gettext("Your hit has been reported.");
  return alive ? gettext("You are back in the game.") : "";
}

export function startHitButton() {
  const button = h(
    "button",
    { type: "button", id: "hit", class: "button", onclick: onPress },
    gettext("I'm hit"),
  );
  // Leaflet would take the tap for one on the map.
  L.DomEvent.disableClickPropagation(button);
  byId("map").append(button);
  addEntryKind("hit", { outcome, quiet: true });
  watchObstacles([], () => {
    button.hidden = !usesDeath() || Boolean(state.game?.ended || lifeNow()?.death) || isHitOnItsWay();
    button.toggleAttribute("data-blocked", Boolean(whyNot({ canWait: true })));
  });
}
