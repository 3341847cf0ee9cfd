// Each outline is a plain editable polygon; the server works out which are holes.
import { byId, pageData } from "./dom.js";
import { FieldMap } from "./field-map.js";

const STYLE = { color: "#ffd23f", weight: 3, opacity: 1, fillOpacity: 0.15 };

const { field, neighbours } = pageData("map-config");
const box = /** @type {HTMLInputElement} */ (byId("id_rings"));
const fieldMap = new FieldMap(byId("id_map"), { doubleClickZoom: false });
const { map } = fieldMap;
const outlines = L.featureGroup().addTo(map);
const { Draw, DivIcon, drawLocal } = /** @type {any} */ (L);
const handle = new DivIcon({ iconSize: [14, 14], className: "leaflet-div-icon leaflet-editing-icon" });
const pen = new Draw.Polygon(map, { shapeOptions: STYLE, icon: handle, touchIcon: handle });
drawLocal.draw.handlers.polygon.tooltip = {
  start: gettext("Click the first corner."),
  cont: gettext("Click the next corner."),
  end: gettext("Click the first corner to finish."),
};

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

fieldMap.show(field);
fieldMap.addDots(neighbours);
fieldMap.addLocateButton();
fieldMap.addButton("⬠", gettext("Draw another outline"), () => pen.enable());
fieldMap.addButton("✕", gettext("Remove the last outline"), () => {
  pen.disable();
  const last = outlines.getLayers().at(-1);
  if (last) outlines.removeLayer(last);
  if (!outlines.getLayers().length) pen.enable();
  store();
});
map.on("draw:created", (event) => {
  addOutline(/** @type {any} */ (event).layer.getLatLngs()[0]);
  store();
});

for (const ring of JSON.parse(box.value || "null") ?? []) addOutline(L.GeoJSON.coordsToLatLngs(ring));
if (outlines.getLayers().length) map.fitBounds(outlines.getBounds().pad(0.1), { animate: false });
else {
  fieldMap.fit(neighbours);
  pen.enable();
}
