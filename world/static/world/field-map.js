// What every map of a game has beneath its markers, in the admin and on the PDA.
import { h } from "./dom.js";
import { PictureLayer } from "./picture-layer.js";

/**
 * @typedef {{url: string, corners: L.LatLngTuple[]}} MapPicture
 * @typedef {{tileUrl: string, picture: MapPicture | null}} Field
 */

const OSM_CREDIT = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors';

/** Shows that the map moves, where there is nothing else to see. */
class Grid extends L.GridLayer {
  createTile() {
    const tile = h("div");
    tile.style.boxShadow = "inset 1px 1px #8fb89a30";
    return tile;
  }
}

export class FieldMap {
  /** @param {HTMLElement} element @param {L.MapOptions} [options] */
  constructor(element, options = {}) {
    element.classList.add("field-map");
    this.map = L.map(element, { maxZoom: 21, zoomSnap: 0.25, ...options }).setView([30, 10], 2);
    this.map.attributionControl.setPrefix(false);
    this.map.createPane("picture").style.zIndex = "250";
    new Grid({ tileSize: 64, zIndex: 0, maxZoom: 21 }).addTo(this.map);
    L.control.scale({ imperial: false }).addTo(this.map);
    this.layers = L.layerGroup().addTo(this.map);
    /** @type {Field | undefined} */
    this.field = undefined;
    new ResizeObserver(() => element.offsetWidth && this.map.invalidateSize()).observe(element);
  }

  /** @param {Field} field */
  show(field) {
    if (JSON.stringify(field) === JSON.stringify(this.field)) return;
    this.field = field;
    this.layers.clearLayers();
    if (field.tileUrl) {
      const attribution = field.tileUrl.includes("openstreetmap") ? OSM_CREDIT : "";
      this.layers.addLayer(L.tileLayer(field.tileUrl, { maxNativeZoom: 19, maxZoom: 21, attribution }));
    }
    if (field.picture) this.layers.addLayer(new PictureLayer(field.picture));
  }

  /**
   * The field's own extent, else that of the given places.
   * @param {L.LatLngTuple[]} places
   * @returns {L.LatLngBounds | null}
   */
  extent(places = []) {
    const points = this.field?.picture?.corners ?? places;
    return points.length ? L.latLngBounds(points) : null;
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

  addLocateButton() {
    this.addButton("◎", gettext("Show where I am"), () => this.map.locate({ setView: true, maxZoom: 17 }));
  }
}
