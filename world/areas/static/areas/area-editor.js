// Each outline is a plain editable polygon; the server works out which are holes.
import { byId, pageData } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";
import { addGoTo } from "../world/go-to.js";
import { Pen } from "../world/pen.js";

const STYLE = { color: "#ffd23f", weight: 3, opacity: 1, fillOpacity: 0.15 };
const OTHER_STYLE = { color: "#ced4da", weight: 1, fillOpacity: 0.15, interactive: false };

const { field, neighbours, others = [], previewUrl } = pageData("map-config");
const box = /** @type {HTMLInputElement} */ (byId("id_rings"));
const fieldMap = new FieldMap(byId("id_map"), { doubleClickZoom: false });
const { map } = fieldMap;
const outlines = L.featureGroup().addTo(map);
const handle = L.divIcon({ iconSize: [14, 14], className: "leaflet-div-icon leaflet-editing-icon" });
const pen = new Pen(map, { style: STYLE, handle, onFinish: finish });
const note = addGoTo(map, previewUrl);

function store() {
  const rings = outlines.getLayers().map((layer) => {
    const corners = /** @type {L.LatLng[][]} */ (/** @type {L.Polygon} */ (layer).getLatLngs())[0];
    return [...corners, corners[0]].map((corner) =>
      [corner.wrap().lng, corner.lat].map((value) => +value.toFixed(7)),
    );
  });
  box.value = JSON.stringify(rings);
}

/** @param {L.LatLngExpression[]} corners */
function addOutline(corners) {
  const options = { ...STYLE, poly: { icon: handle, touchIcon: handle } };
  /** @type {any} */ (L.polygon(corners, options).addTo(outlines).on("edit", store)).editing.enable();
}

/** @param {L.LatLng[]} corners */
function finish(corners) {
  addOutline(corners);
  store();
}

fieldMap.show(field);
fieldMap.addDots(neighbours);
for (const geometry of others) L.geoJSON(geometry, { style: OTHER_STYLE, pane: "areas" }).addTo(map);
fieldMap.addLocateButton();
fieldMap.addButton("⬠", gettext("Draw another outline"), () => {
  pen.finish();
  pen.enable();
});
fieldMap.addButton("✕", gettext("Remove the last outline"), () => {
  const last = pen.corners.length ? null : outlines.getLayers().at(-1);
  pen.disable();
  if (last) outlines.removeLayer(last);
  if (!outlines.getLayers().length) pen.enable();
  store();
});
box.form?.addEventListener("submit", (event) => {
  if (pen.finish() || !pen.corners.length) return;
  event.preventDefault();
  note(gettext("An outline needs three corners. Add more, or remove it with ✕."));
  byId("id_map").scrollIntoView({ block: "center" });
});

for (const ring of JSON.parse(box.value || "null") ?? []) addOutline(L.GeoJSON.coordsToLatLngs(ring));
if (outlines.getLayers().length) map.fitBounds(outlines.getBounds().pad(0.1), { animate: false });
else {
  fieldMap.fit(neighbours);
  pen.enable();
}
