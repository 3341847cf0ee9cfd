import { byId, pageData } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";

const { field, added, other, refused, outlines } = pageData("map-config");
const fieldMap = new FieldMap(byId("import_map"), { scrollWheelZoom: false, preferCanvas: true });
fieldMap.show(field);

// Fitted to the file as well as the field, so that a point in the wrong country is seen.
const extent = L.latLngBounds([...added, ...other, ...refused]);
const shapes = L.geoJSON(outlines, { style: { color: "#4da3ff", weight: 2 }, interactive: false });
for (const bounds of [shapes.getBounds(), fieldMap.extent([])]) if (bounds?.isValid()) extent.extend(bounds);
if (extent.isValid()) fieldMap.map.fitBounds(extent, { maxZoom: 17, padding: [20, 20], animate: false });

shapes.addTo(fieldMap.map);
fieldMap.addDots(other, { fillColor: "#9aa4ad" });
fieldMap.addDots(added);
fieldMap.addDots(refused, { radius: 7, fillColor: "#e5484d" });
