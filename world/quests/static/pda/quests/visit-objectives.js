// Flags on the map where a quest sends the player.
import { h } from "../../world/dom.js";
import { addObjectiveLook, dueObjectives, objectiveButton } from "../quest-objectives.js";
import { latLng } from "../position/distances.js";
import { addHunt, onMap } from "../registry.js";
import { state, watch } from "../state.js";
import { showView } from "../screen/tabs.js";

/** @typedef {import("../types").Objective} Objective */

const NEARLY_THERE_METERS = 100;

/** @type {L.Map} */
let map;

/** @param {Objective} objective */
const placeOf = ({ latitude, longitude }) => latitude != null && L.latLng(latitude, longitude ?? 0);

/** @param {L.LatLng} place */
function show(place) {
  showView("map");
  // As if moved by hand, so that the next fix does not pull it back.
  map.fire("dragstart");
  if (map.getBounds().pad(-0.15).contains(place)) map.panTo(place);
  else map.fitBounds(L.latLngBounds([place, map.getCenter()]).pad(0.3), { maxZoom: map.getZoom() });
}

/** @param {Objective} objective */
function flag(objective) {
  const place = placeOf(objective);
  if (!place) return [];
  const html = h("div", {}, h("i"), h("span", {}, `⚑ ${objective.name}`));
  html.style.setProperty("--pin", "var(--warn)");
  const icon = L.divIcon({ className: "pin quest-place", iconSize: [44, 44], html });
  return L.marker(place, { icon, interactive: false, keyboard: false });
}

onMap((given) => {
  map = given;
  const flags = L.layerGroup().addTo(map);
  watch(["quests"], () => {
    flags.clearLayers();
    for (const marker of dueObjectives().flatMap(flag)) flags.addLayer(marker);
  });
});

/** @param {Objective} objective */
function isNear(objective) {
  const place = placeOf(objective);
  if (!place || !state.fix) return false;
  return objective.progress > 0 || place.distanceTo(latLng(state.fix)) < NEARLY_THERE_METERS;
}

/** A visit is counted from fix to fix, so even a still phone must report. */
export const isVisiting = () => dueObjectives().some(isNear);

addHunt(() => dueObjectives().some((one) => one.seconds && isNear(one)));

addObjectiveLook("visit", {
  wording: gettext("Go to %(name)s"),
  help(objective, { repeatable, completions, shared }) {
    const place = placeOf(objective);
    return [
      Boolean(repeatable && (completions || shared)) &&
        h("small", { class: "dim" }, gettext("Each round takes a new visit: leave and come back.")),
      Boolean(objective.seconds) &&
        h("small", { class: "dim" }, gettext("Keep the PDA open. If you leave, the time starts over.")),
      place && objectiveButton(gettext("Show on the map"), () => show(place)),
    ];
  },
});
