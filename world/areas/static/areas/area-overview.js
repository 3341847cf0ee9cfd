import { byId, pageData } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";

const { field, neighbours, stranded } = pageData("map-config");
const fieldMap = new FieldMap(byId("id_map"), { scrollWheelZoom: false });
fieldMap.show(field);
fieldMap.fit(neighbours);
fieldMap.addDots(neighbours);
fieldMap.addDots(stranded, { radius: 7, fillColor: "#e5484d" });
