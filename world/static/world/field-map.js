// What every map of a game has beneath its markers, in the admin and on the PDA.
import { BaseMapLayer } from "./base-map-layer.js";
import { h } from "./dom.js";
import { PictureLayer } from "./picture-layer.js";

/**
 * @typedef {{url: string, corners: L.LatLngTuple[]}} MapPicture
 * @typedef {{id: string, kind: string, name: string, geometry: import("geojson").Polygon | import("geojson").MultiPolygon}} Area
 * @typedef {{url: string, attribution: string, maxZoom: number, extent: L.LatLngTuple[], reach: L.LatLngTuple[], box: string}} BaseMap
 * @typedef {{tileUrl: string, tileAttribution?: string, baseMap?: BaseMap, center?: L.LatLngTuple, picture: MapPicture | null, areas: Area[]}} Field
 */

const OSM_CREDIT = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors';

/** @type {Record<string, L.PathOptions>} */
const AREA_STYLES = {
  boundary: { color: "#ffb454", weight: 3, dashArray: "12 6", fill: false },
  zone: { color: "#6cc7ff", weight: 2, dashArray: "3 6", fillOpacity: 0.1 },
  quest: { color: "#c9a2ff", weight: 2, dashArray: "3 6", fillOpacity: 0.1 },
  "no-go": { color: "#ff6b5e", weight: 2, fillOpacity: 0.3 },
};

/** Leaflet takes an attribution as markup. @param {string} text */
const asMarkup = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {Field} field */
function tileCredit({ tileUrl, tileAttribution }) {
  const domain = tileUrl.match(/^(?:https?:)?\/\/(?:[^/]*\.)?openstreetmap\.(\w+)\//)?.[1];
  if (tileAttribution && domain !== "org") return asMarkup(tileAttribution);
  return domain ? OSM_CREDIT : "";
}

/** @param {BaseMap} baseMap */
function baseMapLayer({ url, attribution, maxZoom, reach }) {
  const options = { maxNativeZoom: maxZoom, maxZoom: 21, bounds: reach, noWrap: true, zIndex: 2 };
  return new BaseMapLayer(url, { ...options, attribution: asMarkup(attribution) });
}

/** @param {Area} area */
function areaLayer(area) {
  const style = { ...AREA_STYLES[area.kind], interactive: false, className: `area-${area.kind}` };
  const layer = L.geoJSON(area.geometry, { style, pane: "areas" });
  if (area.kind !== "no-go") return layer;
  const label = h("span", {}, `⊘ ${area.name}`);
  return layer.bindTooltip(label, {
    permanent: true,
    direction: "center",
    className: "area-name",
    pane: "areas",
  });
}

/** Shows that the map moves, where there is nothing else to see. */
class Grid extends L.GridLayer {
  createTile() {
    const tile = h("div");
    tile.style.boxShadow = "inset 1px 1px #8fb89a30";
    return tile;
  }
}

const FIRST_VIEW_METERS = 800;

export class FieldMap {
  /** @param {HTMLElement} element @param {L.MapOptions} [options] */
  constructor(element, options = {}) {
    element.classList.add("field-map");
    this.map = L.map(element, { maxZoom: 21, zoomSnap: 0.25, ...options }).setView([30, 10], 2);
    this.map.attributionControl.setPrefix(false);
    this.map.createPane("picture").style.zIndex = "250";
    this.map.createPane("areas").style.zIndex = "300";
    new Grid({ tileSize: 64, zIndex: 0, maxZoom: 21 }).addTo(this.map);
    L.control.scale({ imperial: false }).addTo(this.map);
    this.layers = L.layerGroup().addTo(this.map);
    this.areas = L.layerGroup().addTo(this.map);
    /** @type {Field | undefined} */
    this.field = undefined;
    new ResizeObserver(() => element.offsetWidth && this.map.invalidateSize()).observe(element);
  }

  /** @param {Field} field */
  show(field) {
    if (JSON.stringify(field) === JSON.stringify(this.field)) return;
    this.field = field;
    this.layers.clearLayers();
    this.areas.clearLayers();
    if (field.tileUrl) {
      const attribution = tileCredit(field);
      this.layers.addLayer(L.tileLayer(field.tileUrl, { maxNativeZoom: 19, maxZoom: 21, attribution }));
    }
    if (field.baseMap) this.layers.addLayer(baseMapLayer(field.baseMap));
    if (field.picture) this.layers.addLayer(new PictureLayer(field.picture));
    for (const area of field.areas) this.areas.addLayer(areaLayer(area));
  }

  /**
   * The field's own extent, else that of the given places.
   * @param {L.LatLngTuple[]} places
   * @returns {L.LatLngBounds | null}
   */
  extent(places = []) {
    const cornersOf = (/** @type {Area[]} */ areas) =>
      areas
        .map((area) => L.geoJSON(area.geometry).getBounds())
        .flatMap((box) => [box.getSouthWest(), box.getNorthEast()]);
    const areas = this.field?.areas ?? [];
    const boundary = cornersOf(areas.filter((area) => area.kind === "boundary"));
    const points = boundary.length
      ? boundary
      : (this.field?.picture?.corners ?? [...places, ...cornersOf(areas)]);
    const known = points.length ? points : this.field?.baseMap?.extent;
    if (known) return L.latLngBounds(known);
    return this.field?.center ? L.latLng(this.field.center).toBounds(FIRST_VIEW_METERS) : null;
  }

  /** @param {L.LatLngTuple[]} places @returns {boolean} whether there was anything to show */
  fit(places = []) {
    const extent = this.extent(places);
    if (extent) this.map.fitBounds(extent, { maxZoom: 17, animate: false });
    return Boolean(extent);
  }

  /** @param {string} symbol @param {string} label @param {() => void} onClick */
  addButton(symbol, label, onClick) {
    const button = h(
      "a",
      { href: "#", role: "button", class: "map-button", title: label, "aria-label": label },
      symbol,
    );
    L.DomEvent.disableClickPropagation(button).on(button, "click", (event) => {
      event.preventDefault();
      onClick();
    });
    const control = new L.Control({ position: "topleft" });
    control.onAdd = () => h("div", { class: "leaflet-bar" }, button);
    control.addTo(this.map);
  }

  /** @param {L.LatLngTuple[]} places @param {Partial<L.CircleMarkerOptions>} [style] */
  addDots(places, style = {}) {
    const look = {
      radius: 4,
      weight: 1,
      color: "#fff",
      fillColor: "#3ddc84",
      fillOpacity: 0.9,
      interactive: false,
    };
    for (const place of places) L.circleMarker(place, { ...look, ...style }).addTo(this.map);
  }

  addLocateButton() {
    this.addButton("◎", gettext("Show where I am"), () => this.map.locate({ setView: true, maxZoom: 17 }));
  }
}
