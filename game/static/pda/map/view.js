import { byId, h } from "../../world/dom.js";
import { FieldMap } from "../../world/field-map.js";
import { countedPlaces, drawCounts } from "./marker-counts.js";
import { lookAt } from "../connection/link.js";
import { drawMarkers } from "./markers.js";
import { askForGps, hasGps, pretendToBeAt, useGps } from "../position/gps.js";
import { latLng, shownReach } from "../position/distances.js";
import { uncover } from "./buttons.js";
import { registered } from "../registry.js";
import { state, watch } from "../state.js";

const WALKING_ZOOM = 17;
// Someone who tries the PDA at home wants to see the field, not their street.
const NEAR_FIELD_METERS = 3000;
const CIRCLE_WIDTH_METERS = 100;
const WIDEST_DEGREES = 1;

/** @param {L.Map} map */
function offerGps(map) {
  const button = h("button", { class: "button", type: "button", onclick: useGps }, gettext("Back to GPS"));
  const holder = h("div", {}, button);
  L.DomEvent.disableClickPropagation(holder);
  const control = new L.Control({ position: "topleft" });
  control.onAdd = () => holder;
  watch(["gps"], () => void (hasGps && state.gps === "practice" ? control.addTo(map) : control.remove()));
}

/** What it shows, and as much more as a circle can reach in from outside. @param {L.Map} map */
function boxOf(map) {
  const shown = map.getBounds();
  if (shown.getEast() - shown.getWest() > WIDEST_DEGREES) return null;
  const southWest = shown.getSouthWest().toBounds(CIRCLE_WIDTH_METERS).getSouthWest().wrap();
  const northEast = shown.getNorthEast().toBounds(CIRCLE_WIDTH_METERS).getNorthEast().wrap();
  const [south, west, north, east] = [southWest.lat, southWest.lng, northEast.lat, northEast.lng].map(
    (degrees) => Number(degrees.toFixed(5)),
  );
  return { south, west, north, east };
}

export function startMap() {
  const fieldMap = new FieldMap(byId("map"), { doubleClickZoom: false, zoomControl: false });
  const { map } = fieldMap;
  L.control.zoom({ zoomInTitle: gettext("Zoom in"), zoomOutTitle: gettext("Zoom out") }).addTo(map);
  const icon = L.divIcon({ className: "self", iconSize: [20, 20] });
  const self = L.marker([0, 0], { icon, interactive: false, keyboard: false, zIndexOffset: 1000 });
  const reachRing = L.circle([0, 0], {
    radius: 0,
    weight: 1,
    fillOpacity: 0.15,
    interactive: false,
    className: "reach",
  });
  const markerPlaces = () => [...[...state.markers.values()].map(latLng), ...countedPlaces()];
  let [hasView, hasFoundSelf, following, isMoving] = [false, false, true, false];

  map.on("moveend", () => lookAt(boxOf(map)));

  watch(["game", "markers"], () => {
    if (!state.game) return;
    fieldMap.show(state.game.map);
    hasView ||= fieldMap.fit(markerPlaces());
  });

  watch(["fix", "game"], () => {
    if (!state.fix || !state.game) {
      self.setOpacity(0.4);
      return;
    }
    const place = L.latLng(latLng(state.fix));
    self.setLatLng(place).setOpacity(1).addTo(map);
    reachRing.setLatLng(place).setRadius(shownReach()).addTo(map);
    if (state.gps === "practice" || !following) return;
    const field = fieldMap.extent(markerPlaces());
    if (field && !field.contains(place) && field.getCenter().distanceTo(place) > NEAR_FIELD_METERS) return;
    if (!hasFoundSelf) map.setView(place, WALKING_ZOOM, { animate: false });
    else if (!map.getBounds().pad(-0.25).contains(place)) map.panTo(place);
    hasView = hasFoundSelf = true;
  });

  fieldMap.addButton("◎", gettext("Show where I am"), () => {
    following = true;
    askForGps();
    if (state.fix) map.setView(latLng(state.fix), Math.max(map.getZoom(), WALKING_ZOOM));
    else fieldMap.fit(markerPlaces());
  });
  const keepInSight = () => hasView && state.fix && !isMoving && uncover(map, self.getLatLng());
  map.on("movestart", () => (isMoving = true));
  map.on("moveend", () => {
    isMoving = false;
    requestAnimationFrame(keepInSight);
  });
  watch(["fix", "game", "player"], () => void requestAnimationFrame(keepInSight));
  // Banners and the panel come and go.
  map.on("resize", () => {
    if (following && hasFoundSelf && state.gps !== "practice")
      map.panTo(self.getLatLng(), { animate: false });
  });
  map.on("dragstart", () => (following = false));
  // While `isPicking`, the tap chooses a place for something else.
  map.on("click", (event) => state.game?.practice && !state.isPicking && pretendToBeAt(event.latlng));
  offerGps(map);
  watch(["lateParts"], () => registered.drawers.splice(0).forEach((draw) => draw(map)));
  drawMarkers(map);
  drawCounts(map);
}
