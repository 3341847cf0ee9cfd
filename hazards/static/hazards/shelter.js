// During a deadly emission's warning: the way to the nearest shelter.
import {
  addHunt,
  currentFix,
  fill,
  metersOutside,
  outOfPlace,
  reportSteadily,
  state,
  watch,
  addStrip,
  wayTo,
} from "../pda/toolkit.js";

const isInDanger = () => Boolean(state.comingEmission?.deadly && !(state.foreseen ?? state.player)?.death);

/** @returns {import("../pda/toolkit.js").Said} */
function describe() {
  const shelters = [...state.markers.values()].filter((marker) => marker.hazardKind === "shelter");
  if (!shelters.length) return { title: gettext("There is no shelter on your map"), lines: [] };
  const [title, fix, doubt] = [gettext("Run to a shelter"), currentFix(), outOfPlace()];
  if (!fix || doubt) return { title, lines: [doubt?.text, gettext("The shelters are on your map.")] };
  const [{ shelter, meters }] = shelters
    .map((shelter) => ({ shelter, meters: metersOutside({ geometry: shelter.geometry }, fix) }))
    .sort((one, other) => one.meters - other.meters);
  if (meters > 0) {
    const { text, bearing } = wayTo(shelter, meters);
    return { title, lines: [text], bearing };
  }
  const stay = fill(gettext("Stay at %(name)s."), { name: shelter.name });
  return { title: gettext("You are sheltered"), lines: [stay], level: "good" };
}

const show = addStrip("shelter");
watch(["comingEmission", "player", "foreseen", "markers", "fix", "gps"], () =>
  show(isInDanger() ? describe() : null),
);
addHunt(isInDanger);
// The strike judges only a recent fix.
reportSteadily(isInDanger);
