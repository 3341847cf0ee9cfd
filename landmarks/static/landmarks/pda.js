// A square sign with a name, so that it is never taken for something to pick up.
import { addLook, h, onMap } from "../pda/toolkit.js";

/** @type {Record<string, string>} Strokes in a box of 24. Emoji would keep their colours at night. */
const SYMBOLS = {
  flag: "M7 20V5h11l-3 4 3 4H7",
  aid: "M10 5h4v5h5v4h-5v5h-4v-5H5v-4h5z",
  bar: "M6 6h9v13H6zM15 9h4v6h-4",
  water: "M12 4l5 8a5.5 5.5 0 1 1-10 0z",
  toilet: "M3 8l2 8 2.5-6 2.5 6 2-8M21 9a3.6 4 0 1 0 0 6",
  camp: "M2 20h20M5 20l9-16M19 20L10 4M9 20l3-6 3 6",
  parking: "M8 20V5h5a4 4 0 0 1 0 9H8",
  info: "M12 5v1M10 10h2v9M9 19h6",
  danger: "M12 3l10 17H2zM12 10v4M12 17v.1",
};

addLook("landmark", {
  isScenery: true,
  needsNoGps: true,
  layer({ name, symbol, latitude, longitude }) {
    const [svg, path] = [L.SVG.create("svg"), L.SVG.create("path")];
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.appendChild(path).setAttribute("d", SYMBOLS[symbol] ?? SYMBOLS.flag);
    const html = h("div", { "data-symbol": symbol }, h("b", {}, svg), h("span", {}, name));
    const icon = L.divIcon({ className: "pin landmark", iconSize: [44, 44], html });
    // Beneath whatever can be played.
    return L.marker([latitude, longitude], { icon, zIndexOffset: -1000, bubblingMouseEvents: true });
  },
});

/** A name that would cover another waits for a closer zoom. A tap on its sign still shows it. */
function thinNames() {
  const names = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".landmark span")]);
  const boxes = names.map((name) => name.getBoundingClientRect());
  /** @type {L.Bounds[]} */
  const taken = [];
  boxes.forEach(({ left, top, right, bottom }, index) => {
    const box = L.bounds([left, top], [right, bottom]);
    const isCovered = taken.some((other) => other.overlaps(box));
    names[index].style.visibility = isCovered ? "hidden" : "";
    if (!isCovered) taken.push(box);
  });
}

onMap((map) => {
  let frame = 0;
  map.on("zoomend layeradd layerremove resize", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(thinNames);
  });
});
