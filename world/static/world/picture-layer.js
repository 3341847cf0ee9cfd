/**
 * The CSS transform that takes a picture's corners to four points.
 * @param {number} width
 * @param {number} height
 * @param {L.Point[]} points clockwise from the top left
 */
function stretchTo(width, height, [a, b, c, d]) {
  const [skewX, skewY] = [a.x - b.x + c.x - d.x, a.y - b.y + c.y - d.y];
  const [right, down] = [b.subtract(c), d.subtract(c)];
  const determinant = right.x * down.y - down.x * right.y || 1;
  const g = (skewX * down.y - down.x * skewY) / determinant;
  const k = (right.x * skewY - skewX * right.y) / determinant;
  const across = [b.x - a.x + g * b.x, b.y - a.y + g * b.y, 0, g].map((value) => value / width);
  const along = [d.x - a.x + k * d.x, d.y - a.y + k * d.y, 0, k].map((value) => value / height);
  return `matrix3d(${[...across, ...along, 0, 0, 1, 0, a.x, a.y, 0, 1]})`;
}

/** A picture pinned by its four corners. Leaflet's own overlay cannot be turned or skewed. */
export class PictureLayer extends L.Layer {
  /** @param {import("./field-map.js").MapPicture} picture */
  constructor({ url, corners }) {
    super();
    this.corners = corners;
    this.size = [1, 1];
    this.image = Object.assign(new Image(), { alt: "", className: "field-picture leaflet-zoom-animated" });
    if (url) this.image.src = url;
    this.image.addEventListener("load", () => this.redraw());
  }

  /** @param {L.Map} map */
  onAdd(map) {
    map.getPane("picture")?.append(this.image);
    this.redraw();
    return this;
  }

  onRemove() {
    this.image.remove();
    return this;
  }

  getEvents() {
    return { zoom: () => this.redraw(), viewreset: () => this.redraw(), zoomanim: this.followZoom };
  }

  redraw() {
    const map = this._map;
    if (!map || !this.image.naturalWidth) return;
    const points = this.corners.map((corner) => map.project(corner).subtract(map.getPixelOrigin()));
    // Browsers shrink a picture smoothly by its size, but coarsely by a transform.
    const shrink = Math.min(Math.max(points[0].distanceTo(points[1]), 16) / this.image.naturalWidth, 1);
    this.size = [this.image.naturalWidth, this.image.naturalHeight].map((side) => Math.ceil(side * shrink));
    [this.image.width, this.image.height] = this.size;
    this.place(points);
  }

  /** @param {L.LeafletEvent} event */
  followZoom(event) {
    const { zoom, center } = /** @type {L.ZoomAnimEvent} */ (event);
    const map = /** @type {any} */ (this._map);
    this.place(this.corners.map((corner) => map._latLngToNewLayerPoint(corner, zoom, center)));
  }

  /** @param {L.Point[]} points */
  place(points) {
    this.image.style.transform = stretchTo(this.size[0], this.size[1], points);
  }
}
