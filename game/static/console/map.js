// One canvas for all the dots, which is what keeps thousands of them smooth.
import { byId, h } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";
import { lookOf, timeText } from "./looks.js";
import { button, kinds, registered } from "./registry.js";
import { changes, pickOnMap, select, store } from "./store.js";

// Names and countdowns are written beside the dots while no more than this many need one.
const MOST_TAGS = 40;

const fieldMap = new FieldMap(byId("map"), { renderer: L.canvas({ tolerance: 8 }) });
const { map } = fieldMap;
/** @type {Record<string, L.LayerGroup>} by "kind:layer" */
const groups = {};
const highlight = L.layerGroup().addTo(map);
/** @type {Map<string, {dot: L.CircleMarker, group: L.LayerGroup, look: string}>} */
const dots = new Map();
/** @type {Map<string, L.Tooltip>} */
const tags = new Map();
let hasView = false;

/** @param {string} key */
function draw(key) {
  const [row, old] = [store.rows.get(key), dots.get(key)];
  const look = row?.place ? lookOf(row) : null;
  const signature = JSON.stringify([row?.place, look]);
  if (old?.look === signature) return;
  old?.group.removeLayer(old.dot);
  dots.delete(key);
  if (!row?.place || !look) return;
  const outline = look.ringed ? "#fff" : look.hollow ? look.color : "#0d1410";
  const dot = L.circleMarker(row.place, {
    radius: look.radius ?? 6,
    color: outline,
    weight: look.ringed ? 4 : look.hollow ? 2 : 1,
    fillColor: look.color,
    fillOpacity: look.hollow ? 0.1 : 1,
    bubblingMouseEvents: false,
  });
  dot.on("click", (event) => (store.picking ? onMapClick(event) : select(key)));
  const group = groups[`${row.kind}:${look.layer}`];
  dots.set(key, { dot: dot.addTo(group), group, look: signature });
}

function drawTags() {
  const view = map.getBounds();
  const timed = [...store.rows].filter(([key, { place, seenAt, timerAt, startsAt }]) => {
    const group = (seenAt ?? timerAt ?? startsAt) && dots.get(key)?.group;
    return group && place && map.hasLayer(group) && view.contains(place);
  });
  const wanted = new Map(timed.length <= MOST_TAGS ? timed : []);
  for (const [key, tag] of tags) if (!wanted.has(key) && tags.delete(key)) tag.remove();
  for (const [key, row] of wanted) {
    const tag =
      tags.get(key) ??
      L.tooltip({ permanent: true, direction: "right", offset: [4, 0], className: "name-tag" });
    const text = row.seenAt ? `${row.name}, ${timeText(row)}` : timeText(row);
    tags.set(
      key,
      tag
        .setLatLng(row.place ?? [0, 0])
        .setContent(h("span", {}, text))
        .addTo(map),
    );
  }
}

function drawSelection() {
  highlight.clearLayers();
  const row = store.rows.get(store.selected ?? "");
  if (!row?.place) return;
  const style = { color: "#fff", weight: 2, fill: false, interactive: false };
  highlight.addLayer(L.circleMarker(row.place, { ...style, radius: 13 }));
  const radius = row.radius ?? row.accuracy;
  if (radius)
    highlight.addLayer(L.circle(row.origin ?? row.place, { ...style, radius, weight: 1, dashArray: "4 4" }));
}

/** @param {L.LeafletMouseEvent} event */
function onMapClick({ latlng }) {
  const { picking } = store;
  if (picking) {
    pickOnMap(null);
    return picking.onPick(latlng);
  }
  select(null);
  const buttons = registered.mapActions.map(({ label, run }) =>
    button(label, () => map.closePopup() && run(latlng)),
  );
  if (buttons.length) map.openPopup(h("div", { class: "map-actions" }, ...buttons), latlng);
}

/** @param {string} key */
export function goTo(key) {
  const place = store.rows.get(key)?.place;
  select(key);
  if (place) map.setView(place, Math.max(map.getZoom(), 17));
}

export function startMap() {
  const control = L.control.layers().addTo(map);
  for (const [kind, { layers }] of kinds) {
    for (const [name, { label, color, hollow, off }] of Object.entries(layers)) {
      const group = (groups[`${kind}:${name}`] = L.layerGroup());
      // Leaflet takes a layer's name as HTML. These are our own words, and the key's colours.
      control.addOverlay(
        group,
        `<i class="key" style="color: ${color}; background: ${hollow ? "none" : color}"></i>${label}`,
      );
      if (!off) group.addTo(map);
    }
  }
  control.addOverlay(fieldMap.areas, gettext("Areas"));
  fieldMap.addLocateButton();
  for (const { symbol, label, run } of registered.mapButtons) fieldMap.addButton(symbol, label, run);
  map.on("click", onMapClick).on("moveend overlayadd overlayremove", drawTags);
  changes.on("rows", (event) => {
    if (store.game) fieldMap.show(store.game.map);
    for (const key of /** @type {any} */ (event).keys) draw(key);
    hasView ||= fieldMap.fit(
      [...dots.keys()].flatMap((key) => [store.rows.get(key)?.place].filter((place) => !!place)),
    );
    drawSelection();
  });
  changes.on("select", drawSelection);
  setInterval(drawTags, 1000);
  // A player who has gone silent turns hollow, with no message to say so.
  setInterval(() => store.rows.forEach((row, key) => row.seenAt && draw(key)), 10_000);
}
