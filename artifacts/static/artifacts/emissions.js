// An emission's warning: the server's word while it is heard, and the stored plan with no signal.
// Other systems read the outcome in `state.comingEmission`.
import {
  addBanner,
  askServerTime,
  buzz,
  clockText,
  isLinked,
  secondsUntil,
  serverNow,
  state,
  update,
  watch,
} from "../pda/toolkit.js";

/** @typedef {import("../pda/toolkit.js").ComingEmission} ComingEmission */

// For so long the PDA says that a planned one should be over.
const AFTERMATH_MS = 60_000;

const isRunning = () => !state.game?.paused && !state.game?.ended;

const plan = () => (isRunning() && !isLinked() && state.game?.plannedEmissions) || [];

/** A deadly one goes before a harmless one. @returns {ComingEmission | null} */
function coming() {
  if (isLinked()) {
    if (!state.game?.emissionAt || !isRunning()) return null;
    const { emissionAt, deadlyEmissionAt } = state.game;
    return { at: deadlyEmissionAt ?? emissionAt, deadly: Boolean(deadlyEmissionAt), isConfirmed: true };
  }
  const now = serverNow();
  const warning = plan().filter(
    ({ at, warningSeconds }) => Date.parse(at) - warningSeconds * 1000 <= now && now < Date.parse(at),
  );
  const first = warning.find(({ deadly }) => deadly) ?? warning[0];
  return first ? { at: first.at, deadly: first.deadly, isConfirmed: false } : null;
}

function aftermath() {
  const ages = plan().map(({ at }) => serverNow() - Date.parse(at));
  return (
    ages.some((age) => age >= 0 && age < AFTERMATH_MS) &&
    gettext("By the plan, the emission is over. This is not confirmed: you have no signal.")
  );
}

function banner() {
  const emission = coming();
  if (!emission) return aftermath();
  const { at, deadly, isConfirmed } = emission;
  const text = deadly ? gettext("A deadly emission is coming!") : gettext("An emission is coming!");
  const seconds = (isConfirmed ? secondsUntil(at) : null) ?? (Date.parse(at) - serverNow()) / 1000;
  const warning = `${text} ${clockText(seconds)}`;
  return isConfirmed ? warning : `${warning} · ${gettext("Planned, not confirmed")}`;
}

function follow() {
  const comingEmission = coming();
  if (comingEmission && !state.comingEmission) buzz([400, 150, 400]);
  update({ comingEmission });
}

export function startEmissions() {
  addBanner(banner, "bad");
  watch(["game"], () => state.game?.emissionAt && askServerTime());
  watch(["game", "link"], follow);
  setInterval(follow, 1000);
}
