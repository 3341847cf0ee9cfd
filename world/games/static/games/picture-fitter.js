// Fits the GM's picture by its corners, which are also four boxes to type in.
import { byId, pageData } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";
import { addGoTo, readPlace } from "../world/go-to.js";
import { PictureLayer } from "../world/picture-layer.js";

const CORNERS = ["top_left", "top_right", "bottom_right", "bottom_left"];

/** @param {{field: import("../world/field-map.js").Field, neighbours: L.LatLngTuple[], previewUrl: string}} config */
function start({ field, neighbours, previewUrl }) {
  const boxes = CORNERS.map((name) => /** @type {HTMLInputElement} */ (byId(`id_${name}`)));
  const file = /** @type {HTMLInputElement} */ (byId("id_map_picture"));
  const fieldMap = new FieldMap(byId("id_map"), { scrollWheelZoom: false });
  const { map } = fieldMap;
  const makeHandle = (/** @type {string} */ className) =>
    L.marker([0, 0], { draggable: true, icon: L.divIcon({ className, iconSize: [16, 16] }) });
  const [handles, middle] = [
    CORNERS.map(() => makeHandle("place-pin corner")),
    makeHandle("place-pin middle"),
  ];
  const layer = new PictureLayer({ url: field.picture?.url ?? "", corners: [] });
  layer.image.style.opacity = "0.75";

  /** @param {L.LatLngTuple[]} corners */
  function show(corners) {
    layer.corners = corners;
    layer.addTo(map).redraw();
    handles.forEach((handle, index) => handle.setLatLng(corners[index]).addTo(map));
    middle.setLatLng(L.latLngBounds(corners).getCenter()).addTo(map);
  }

  /** @param {L.LatLng[]} places */
  function choose(places) {
    show(places.map(({ lat, lng }) => [lat, lng]));
    places.forEach(
      (place, index) => (boxes[index].value = `${place.lat.toFixed(7)}, ${place.wrap().lng.toFixed(7)}`),
    );
  }

  function putInView() {
    const { naturalWidth, naturalHeight } = layer.image;
    if (!naturalWidth) return file.click();
    const view = map.getSize();
    const half = L.point(naturalWidth, naturalHeight).multiplyBy(
      0.4 * Math.min(view.x / naturalWidth, view.y / naturalHeight),
    );
    const signs = [L.point(-1, -1), L.point(1, -1), L.point(1, 1), L.point(-1, 1)];
    choose(signs.map((sign) => map.containerPointToLatLng(view.divideBy(2).add(half.scaleBy(sign)))));
  }

  async function followBoxes() {
    const corners = (await Promise.all(boxes.map((box) => readPlace(previewUrl, box.value)))).filter(
      (corner) => corner !== null,
    );
    if (corners.length < CORNERS.length) return;
    show(corners);
    map.fitBounds(L.latLngBounds(corners).pad(0.15), { animate: false });
  }

  fieldMap.show({ ...field, picture: null });
  fieldMap.fit(neighbours);
  fieldMap.addDots(neighbours);
  fieldMap.addLocateButton();
  fieldMap.addButton("▣", gettext("Put the picture here"), putInView);
  addGoTo(map, previewUrl);

  for (const handle of handles) handle.on("drag", () => choose(handles.map((one) => one.getLatLng())));
  middle.on("drag", () => {
    const [from, to] = [L.latLngBounds(layer.corners).getCenter(), middle.getLatLng()];
    choose(layer.corners.map(([lat, lng]) => L.latLng(lat + to.lat - from.lat, lng + to.lng - from.lng)));
  });
  for (const box of boxes) box.addEventListener("change", followBoxes);
  file.addEventListener("change", async () => {
    if (!file.files?.length) return;
    layer.image.src = URL.createObjectURL(file.files[0]);
    await layer.image.decode().catch(() => "The server says what is wrong with it.");
    if (!layer.corners.length && layer.image.naturalWidth && map.getZoom() > 10) putInView();
  });
  followBoxes();
}

if (document.getElementById("map-config")) start(pageData("map-config"));
