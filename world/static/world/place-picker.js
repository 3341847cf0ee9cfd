// The map of a form with a place: clicking fills the coordinates, and typing them moves the pin.
import { byId, pageData } from "./dom.js";
import { FieldMap } from "./field-map.js";

/** @type {{field: import("./field-map.js").Field, neighbours: L.LatLngTuple[], radiusField: string, previewUrl: string}} */
const config = pageData("map-config");
const [latitude, longitude] = /** @type {HTMLInputElement[]} */ ([byId("id_latitude"), byId("id_longitude")]);
const radius = /** @type {HTMLInputElement | null} */ (document.getElementById(`id_${config.radiusField}`));

const fieldMap = new FieldMap(byId("id_map"), { scrollWheelZoom: false });
const { map } = fieldMap;
const pin = L.marker([0, 0], {
  draggable: true,
  icon: L.divIcon({ className: "place-pin", iconSize: [14, 14] }),
});
const circle = L.circle([0, 0], {
  radius: 0,
  color: "#ffd23f",
  weight: 2,
  interactive: false,
  className: "place-radius",
});
const advice = Object.assign(document.createElement("p"), { className: "errornote", role: "alert" });
let latestPreview = 0;

function drawRadius() {
  const inUse = radius?.offsetParent && map.hasLayer(pin);
  const meters = inUse ? Number(radius.value) : 0;
  if (meters > 0) circle.setLatLng(pin.getLatLng()).setRadius(meters).addTo(map);
  else circle.remove();
}

/** @param {L.LatLngExpression} place */
function showPin(place) {
  advice.remove();
  pin.setLatLng(place).addTo(map);
  drawRadius();
}

/** @param {L.LatLng} place */
function choose(place) {
  latestPreview += 1;
  // Leaflet counts on past 180 when the map is panned around the world.
  const wrapped = place.wrap();
  latitude.value = wrapped.lat.toFixed(6);
  longitude.value = wrapped.lng.toFixed(6);
  showPin(place);
}

/** @param {{rewrite: boolean}} options whether to split a pasted pair into the two boxes */
async function followTyping({ rewrite }) {
  const mine = (latestPreview += 1);
  const query = new URLSearchParams({ latitude: latitude.value, longitude: longitude.value });
  /** @type {{place: L.LatLngTuple | null, problem?: string}} */
  const { place, problem } = await (await fetch(`${config.previewUrl}?${query}`)).json();
  if (mine !== latestPreview) return;
  advice.textContent = problem ?? "";
  if (problem && rewrite) (latitude.closest(".form-row") ?? latitude).after(advice);
  else advice.remove();
  if (!place) return;
  if (rewrite) [latitude.value, longitude.value] = place.map((value) => String(Number(value?.toFixed(8))));
  showPin(place);
  if (map.getZoom() < 13 || !map.getBounds().contains(place)) map.setView(place, 17, { animate: false });
}

fieldMap.show(config.field);
fieldMap.fit(config.neighbours);
fieldMap.addLocateButton();
fieldMap.addDots(config.neighbours);
map.on("click", (event) => {
  choose(event.latlng);
  if (map.getZoom() < 16.5) map.setZoomAround(event.latlng, Math.min(map.getZoom() + 3, 16.5));
  // Only now, so that scrolling down the form does not get caught in the map.
  map.scrollWheelZoom.enable();
});
pin.on("drag", () => choose(pin.getLatLng()));
for (const box of [latitude, longitude]) {
  box.addEventListener("input", (event) => {
    followTyping({ rewrite: /** @type {InputEvent} */ (event).inputType === "insertFromPaste" });
  });
  box.addEventListener("change", () => followTyping({ rewrite: true }));
}
for (const type of ["input", "change"]) latitude.form?.addEventListener(type, drawRadius);
if (latitude.value) followTyping({ rewrite: false });
