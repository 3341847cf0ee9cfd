// "Show on map", also when it was pressed on another page: puts the thing where no banner covers it.
import { byId } from "../world/dom.js";
import { crewByDistance } from "./crew.js";
import { map } from "./map.js";
import { caller } from "./registry.js";
import { onChange, select, state, update } from "./state.js";

// Crew who are further off are not on this field.
const FURTHEST_METERS = 20_000;
// In pixels: room for the map's buttons and the dots' names.
const MARGIN = 56;

/** @param {HTMLElement} element */
function scrollUnderBar(element) {
  element.style.scrollMarginTop = `${byId("crew-bar").offsetHeight}px`;
  element.scrollIntoView({ block: "start" });
}

/** With whoever will walk there: this member if they share their position, else the nearest. @param {L.LatLngTuple} place */
function fitWithCrew(place) {
  const near = crewByDistance(place).filter(({ meters }) => meters < FURTHEST_METERS);
  const walker = near.find(({ row }) => row.id === caller.memberId) ?? near[0];
  const bounds = L.latLngBounds(place, walker?.row.place ?? place);
  map.invalidateSize().fitBounds(bounds, { padding: [MARGIN, MARGIN], maxZoom: 18, animate: false });
}

/** What is not there yet is shown when it comes. */
function show() {
  const key = state.toShow;
  if (!key) return;
  const [row, element] = [state.rows.get(key), document.getElementById(key)];
  if (!row && !element?.offsetHeight) return;
  update({ toShow: null });
  if (row) select(key);
  // After the row's card has opened, which scrolls too.
  queueMicrotask(() => {
    if (row?.place) {
      scrollUnderBar(byId("map"));
      fitWithCrew(row.place);
    } else if (element?.offsetHeight) scrollUnderBar(element);
  });
}

export function startShowing() {
  const toShow = new URLSearchParams(location.hash.slice(1)).get("show");
  if (toShow) history.replaceState(null, "", location.pathname + location.search);
  update({ toShow });
  onChange(["toShow", "rows"], show);
}
