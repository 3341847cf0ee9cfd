// Shows the game's base map, and uploads a new one.
import { byId, pageData } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";
import { uploadInPieces } from "../world/upload.js";

/** @type {{field: import("../world/field-map.js").Field, maxBytes: number, tooLarge: string}} */
const { field, ...limits } = pageData("base-map-config");

uploadInPieces(/** @type {HTMLInputElement} */ (byId("file")), {
  ...limits,
  preparing: gettext("Preparing the map. A large one takes a few minutes."),
});

byId("removal").addEventListener("submit", (event) => {
  if (!confirm(gettext("Remove the map, also from players' phones?"))) event.preventDefault();
});

if (field.baseMap) {
  const fieldMap = new FieldMap(byId("preview"), { scrollWheelZoom: false });
  fieldMap.show(field);
  fieldMap.map.fitBounds(field.baseMap.extent, { animate: false });
  const hasBoundary = field.areas.some((area) => area.kind === "boundary");
  byId("elsewhere").hidden = !hasBoundary || Boolean(fieldMap.extent()?.intersects(field.baseMap.extent));
}
