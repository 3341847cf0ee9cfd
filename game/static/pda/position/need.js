// Whether this game is played with GPS. One that has only codes to scan neither asks for it nor warns of it.
import { registered } from "../registry.js";
import { state } from "../state.js";
import { everTrue } from "../storage/memory.js";

const hasPlaces = () =>
  [...state.markers.values()].some(({ kind }) => !registered.looks.get(kind)?.needsNoGps) ||
  Object.keys(state.counts).length > 0 ||
  state.quests.some(({ objectives }) => objectives.some((one) => one.latitude !== undefined)) ||
  Boolean(state.game?.map.areas.some(({ kind }) => kind === "no-go"));

export function needsGps() {
  const wishes = registered.gpsWishes.map((wish) => wish());
  return everTrue("has places", hasPlaces) || wishes.includes(true) || !wishes.includes(false);
}
