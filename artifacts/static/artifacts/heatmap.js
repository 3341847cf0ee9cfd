import { byId, h, pageData } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";

/** @type {{field: import("../world/field-map.js").Field, neighbours: L.LatLngTuple[], heat: number[][]}} */
const { field, neighbours, heat } = pageData("map-config");
const RADIUS_PIXELS = 22;

const fieldMap = new FieldMap(byId("id_map"), { scrollWheelZoom: false });
const { map } = fieldMap;
const canvas = map.getPanes().overlayPane.appendChild(h("canvas", { class: "heat leaflet-zoom-hide" }));

/** Each place adds a soft bump to a grid, whose heights become colours from blue to red. */
function draw() {
  const { x: width, y: height } = map.getSize();
  const context = Object.assign(canvas, { width, height }).getContext("2d");
  if (!context || !width || !height) return;
  L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
  const warmth = new Float32Array(width * height);
  for (const [latitude, longitude, count] of heat) {
    const center = map.latLngToContainerPoint([latitude, longitude]).round();
    for (let y = Math.max(center.y - RADIUS_PIXELS, 0); y < Math.min(center.y + RADIUS_PIXELS, height); y++) {
      for (
        let x = Math.max(center.x - RADIUS_PIXELS, 0);
        x < Math.min(center.x + RADIUS_PIXELS, width);
        x++
      ) {
        const nearness = 1 - ((x - center.x) ** 2 + (y - center.y) ** 2) / RADIUS_PIXELS ** 2;
        if (nearness > 0) warmth[y * width + x] += count * nearness ** 2;
      }
    }
  }
  const hottest = warmth.reduce((most, value) => Math.max(most, value), 0);
  const image = context.createImageData(width, height);
  warmth.forEach((value, index) => {
    if (!value) return;
    const share = value / hottest;
    const color = [510 * share, 255 * Math.min(0.6 + share, 2.2 - 2 * share), 255 - 510 * share];
    image.data.set([...color, Math.min(400 * Math.sqrt(share), 220)], index * 4);
  });
  context.putImageData(image, 0, 0);
}

fieldMap.show(field);
fieldMap.fit([
  ...neighbours,
  ...heat.map(([latitude, longitude]) => /** @type {L.LatLngTuple} */ ([latitude, longitude])),
]);
map.on("moveend resize", draw);
draw();
