import { h } from "./dom.js";

/** The GM's uploaded map. Where a tile is missing, a part of the nearest coarser one stands in. */
export class BaseMapLayer extends L.GridLayer {
  /** @param {string} url @param {L.GridLayerOptions} options */
  constructor(url, options) {
    super(options);
    this.url = url;
  }

  /** @param {L.Coords} coords @param {L.DoneCallback} done */
  createTile({ x, y, z }, done) {
    const image = h("img", { alt: "" });
    const tile = h("div", { class: "base-map-tile" }, image);
    tile.style.overflow = "hidden";
    let up = 0;
    const load = () => {
      const scale = 2 ** up;
      Object.assign(image.style, {
        position: "absolute",
        width: `${scale * 100}%`,
        height: `${scale * 100}%`,
        maxWidth: "none",
        left: `${-(x % scale) * 100}%`,
        top: `${-(y % scale) * 100}%`,
      });
      image.src = `${this.url}${z - up}/${x >> up}/${y >> up}`;
    };
    image.addEventListener("load", () => done(undefined, tile));
    image.addEventListener("error", () => {
      if (++up <= z && tile.isConnected) return load();
      image.remove();
      done(undefined, tile);
    });
    load();
    return tile;
  }
}
