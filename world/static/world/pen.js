// Draws an outline from plain clicks, which a tap also gives and a drag or a pinch does not.
import { h } from "./dom.js";

const NEAR_PIXELS = matchMedia("(pointer: coarse)").matches ? 20 : 10;

export class Pen {
  /**
   * @param {L.Map} map
   * @param {{style: L.PathOptions, handle: L.DivIcon, onFinish: (corners: L.LatLng[]) => void}} options
   */
  constructor(map, options) {
    this.map = map;
    this.options = options;
    /** @type {L.LatLng[]} */
    this.corners = [];
    this.enabled = false;
    this.sketch = L.layerGroup().addTo(map);
    this.hint = map.getContainer().appendChild(h("div", { class: "map-note pen-hint" }));
    map.on("click", (event) => this.enabled && this.add(event));
  }

  enable() {
    this.enabled = true;
    this.draw();
  }

  disable() {
    this.enabled = false;
    this.corners = [];
    this.draw();
  }

  /** @returns {boolean} whether there were enough corners */
  finish() {
    const { corners } = this;
    if (corners.length < 3) return false;
    this.disable();
    this.options.onFinish(corners);
    return true;
  }

  /** @param {L.LeafletMouseEvent} click */
  add({ latlng, containerPoint }) {
    const isAt = (/** @type {L.LatLng | undefined} */ corner) =>
      corner && this.map.latLngToContainerPoint(corner).distanceTo(containerPoint) < NEAR_PIXELS;
    if (isAt(this.corners[0])) this.finish();
    else if (!isAt(this.corners[this.corners.length - 1])) this.corners.push(latlng);
    this.draw();
  }

  draw() {
    const { style, handle } = this.options;
    this.sketch.clearLayers().addLayer(L.polyline(this.corners, { ...style, interactive: false }));
    for (const corner of this.corners)
      this.sketch.addLayer(L.marker(corner, { icon: handle, interactive: false, keyboard: false }));
    const next = gettext("Click the next corner.");
    const hints = [gettext("Click the first corner."), next, next];
    const hint = hints[this.corners.length] ?? gettext("Click the first corner to finish.");
    this.hint.textContent = this.enabled ? hint : "";
    this.map.getContainer().toggleAttribute("data-unsaved", this.corners.length > 0);
  }
}
