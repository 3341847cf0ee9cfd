// One canvas for all the dots, which is what keeps thousands of them smooth.
import { byId, h } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";
import { addLegend } from "./legend.js";
import { lookOf, timeText } from "./looks.js";
import { button, kinds, registered } from "./registry.js";
import { onChange, pickOnMap, select, state } from "./state.js";
import { passesFilter } from "./teams.js";

/** @typedef {import("./state.js").Row} Row */

// Names and countdowns are written beside the dots while no more than this many need one.
const MOST_TAGS = 40;
// In pixels: from the dot to its tag, and what the tag adds to its text.
const [TAG_OFFSET, TAG_PADDING, TAG_HEIGHT] = [10, 10, 19];

const fieldMap = new FieldMap(byId("map"), { renderer: L.canvas({ tolerance: 8 }) });
export const { map } = fieldMap;
/** @type {Record<string, L.LayerGroup>} by "kind:layer" */
const groups = {};
const highlight = L.layerGroup().addTo(map);
/** @type {Map<string, {drawing: L.LayerGroup, group: L.LayerGroup, look: string}>} */
const dots = new Map();
/** @type {Map<string, L.Tooltip>} */
const tags = new Map();
const ruler = h("canvas").getContext("2d");
/** @type {Map<string, Row>} */
let drawnRows = new Map();
let hasView = false;

/** @param {string} key */
function draw(key) {
  const [row, old] = [state.rows.get(key), dots.get(key)];
  const look = row?.place && passesFilter(row) ? lookOf(row) : null;
  const signature = JSON.stringify([row?.place, row?.caption, row?.outline, look]);
  if (old?.look === signature) return;
  old?.group.removeLayer(old.drawing);
  dots.delete(key);
  if (!row?.place || !look) return;
  const outline = look.ringed ? "#fff" : (look.edge ?? (look.hollow ? look.color : "#0d1410"));
  const dot = L.circleMarker(row.place, {
    radius: look.radius ?? 6,
    color: outline,
    weight: look.ringed || look.edge ? 4 : look.hollow ? 2 : 1,
    fillColor: look.color,
    fillOpacity: look.hollow ? 0.1 : 1,
    bubblingMouseEvents: false,
  });
  dot.on("click", (event) => (state.picking ? onMapClick(event) : select(key)));
  if (row.caption)
    dot.bindTooltip(h("span", {}, row.caption), {
      permanent: true,
      direction: "bottom",
      className: "name-tag",
    });
  const group = groups[`${row.kind}:${look.layer}`];
  const style = { color: look.color, weight: 2, dashArray: look.hollow ? "4 6" : "", interactive: false };
  const drawing = L.layerGroup(row.outline ? [L.geoJSON(row.outline, { style, pane: "areas" }), dot] : [dot]);
  dots.set(key, { drawing: drawing.addTo(group), group, look: signature });
}

/** @param {Row} row */
const tagText = (row) => (row.seenAt ? `${row.name}, ${timeText(row)}` : timeText(row));

/**
 * Finds each tag a side where it covers no other tag, tagged dot or area's name, or else leaves it out.
 * The selected one goes first, and is always shown.
 * @param {[string, Row][]} rows
 */
function placeTags(rows) {
  /** @type {Map<string, {row: Row, side: number}>} 1 is right, -1 is left */
  const placed = new Map();
  if (!rows.length || !ruler) return placed;
  const frame = byId("map").getBoundingClientRect();
  const taken = [...byId("map").querySelectorAll(".area-name")].map((name) => {
    const { left, top, right, bottom } = name.getBoundingClientRect();
    return L.bounds([left - frame.left, top - frame.top], [right - frame.left, bottom - frame.top]);
  });
  ruler.font = `12px ${getComputedStyle(byId("map")).fontFamily}`;
  rows.sort(([a], [b]) => Number(b === state.selected) - Number(a === state.selected));
  const points = rows.map(([, row]) => map.latLngToContainerPoint(row.place ?? [0, 0]));
  rows.forEach(([key, row], index) => {
    const width = ruler.measureText(tagText(row)).width + TAG_PADDING;
    const boxes = [1, -1].map((side) => {
      const corner = points[index].add([side * TAG_OFFSET, -TAG_HEIGHT / 2]);
      return { side, box: L.bounds(corner, corner.add([side * width, TAG_HEIGHT])) };
    });
    const free = boxes.find(
      ({ box }) => !taken.some((other) => other.overlaps(box)) && !points.some((dot) => box.contains(dot)),
    );
    const chosen = free ?? (key === state.selected && boxes[0]);
    if (!chosen) return;
    taken.push(chosen.box);
    placed.set(key, { row, side: chosen.side });
  });
  return placed;
}

function drawTags() {
  const view = map.getBounds();
  const timed = [...state.rows].filter(([key, { place, seenAt, timerAt, startsAt }]) => {
    const group = (seenAt ?? timerAt ?? startsAt) && dots.get(key)?.group;
    return group && place && map.hasLayer(group) && view.contains(place);
  });
  const wanted = placeTags(
    timed.length <= MOST_TAGS ? timed : timed.filter(([key]) => key === state.selected),
  );
  for (const [key, tag] of tags) if (!wanted.has(key) && tags.delete(key)) tag.remove();
  for (const [key, { row, side }] of wanted) {
    const tag = tags.get(key) ?? L.tooltip({ permanent: true, className: "name-tag" });
    L.setOptions(tag, { direction: side > 0 ? "right" : "left", offset: [4 * side, 0] });
    tag.setLatLng(row.place ?? [0, 0]).setContent(h("span", {}, tagText(row)));
    tags.set(key, tag.addTo(map));
  }
}

function drawSelection() {
  highlight.clearLayers();
  const row = state.rows.get(state.selected ?? "");
  if (!row?.place) return;
  const style = { color: "#fff", weight: 2, fill: false, interactive: false };
  highlight.addLayer(L.circleMarker(row.place, { ...style, radius: 13 }));
  const radius = row.radius ?? row.accuracy;
  if (radius)
    highlight.addLayer(L.circle(row.origin ?? row.place, { ...style, radius, weight: 1, dashArray: "4 4" }));
}

/** @param {L.LeafletMouseEvent} event */
function onMapClick({ latlng }) {
  const { picking } = state;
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

function drawChangedRows() {
  const before = drawnRows;
  drawnRows = new Map(state.rows);
  for (const key of before.keys()) if (!drawnRows.has(key)) draw(key);
  for (const [key, row] of drawnRows) if (row !== before.get(key)) draw(key);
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
  addLegend(map);
  fieldMap.addLocateButton();
  for (const { symbol, label, run } of registered.mapButtons) fieldMap.addButton(symbol, label, run);
  map.on("click", onMapClick).on("moveend overlayadd overlayremove", drawTags);
  onChange(["rows"], () => {
    if (state.game) fieldMap.show(state.game.map);
    drawChangedRows();
    hasView ||= fieldMap.fit(
      [...dots.keys()].flatMap((key) => [state.rows.get(key)?.place].filter((place) => !!place)),
    );
  });
  onChange(["rows", "selected"], drawSelection);
  onChange(["centre"], () => state.centre && map.setView(state.centre, Math.max(map.getZoom(), 17)));
  onChange(["teamFilter"], () => state.rows.forEach((_row, key) => draw(key)));
  onChange(["selected", "teamFilter"], drawTags);
  setInterval(drawTags, 1000);
  // A player who has gone silent turns hollow, with no message to say so.
  setInterval(() => state.rows.forEach((row, key) => row.seenAt && draw(key)), 10_000);
}
