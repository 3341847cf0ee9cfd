// The hazards that the player may know of. Each kind has its own line and sign, since night has no colours.
import { addLook, fill, h, onMap, state, watch } from "../pda/toolkit.js";

/** @type {Record<string, L.PathOptions & {sign: string}>} */
const LOOKS = {
  anomaly: { sign: "☢\ufe0e", color: "#e879f9", dashArray: "2 7", fillOpacity: 0.25 },
  shelter: { sign: "⌂", color: "#6cc7ff", fillOpacity: 0.15 },
  base: { sign: "⚑", color: "#5be38a", dashArray: "14 5", fillOpacity: 0.1 },
};

/** @returns {any[]} */
export const knownHazards = () => [...state.markers.values()].filter(({ kind }) => kind === "hazard");

addLook("hazard", {
  isScenery: true,
  layer(/** @type {any} */ { name, hazardKind, latitude, longitude }) {
    const html = h("div", {}, h("span", {}, `${LOOKS[hazardKind].sign} ${name}`));
    const icon = L.divIcon({ className: "pin hazard", iconSize: [44, 44], html });
    return L.marker([latitude, longitude], { icon, zIndexOffset: -2000, bubblingMouseEvents: true });
  },
  describe(/** @type {any} */ { hazardKind, anomalyType, detected, dosePerMinute, waitSeconds }) {
    if (hazardKind === "anomaly") {
      const dose = fill(gettext("Dose: %(dose)s a minute"), { dose: dosePerMinute });
      return [anomalyType, dose, detected && gettext("Shown by your detector")].filter(Boolean).join(" · ");
    }
    if (hazardKind === "shelter") return gettext("Protects from emissions");
    return fill(gettext("The dead return after %(seconds)s s here"), { seconds: waitSeconds });
  },
});

onMap((map) => {
  const outlines = L.layerGroup().addTo(map);
  /** @type {any[]} */
  let drawn = [];
  watch(["markers"], () => {
    const hazards = knownHazards();
    if (hazards.length === drawn.length && hazards.every((one, index) => one === drawn[index])) return;
    drawn = hazards;
    outlines.clearLayers();
    for (const { hazardKind, geometry } of hazards) {
      const style = { ...LOOKS[hazardKind], interactive: false, className: `hazard-${hazardKind}` };
      outlines.addLayer(L.geoJSON(geometry, { style, pane: "areas" }));
    }
  });
});
