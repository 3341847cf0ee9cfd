// NPCs on the PDA.
import { latLng } from "../pda/ranges.js";
import { addLook, onScan } from "../pda/registry.js";
import { byId, fill, h } from "../world/dom.js";
import { enterKillCode, sendKillCode, startCombat } from "./combat.js";

addLook("npc", {
  layer(marker) {
    const health = h("progress", {
      max: marker.maxHitPoints,
      value: marker.hitPoints,
      "aria-hidden": "true",
    });
    const label = h("span", {}, `${marker.name} · ${marker.level}`, health);
    const icon = L.divIcon({ className: "npc", iconSize: [44, 44], html: label });
    return L.marker(latLng(marker), { icon, bubblingMouseEvents: true });
  },
  describe: (marker) => fill(gettext("Level %(level)s"), { level: marker.level ?? 1 }),
});
onScan("kill", sendKillCode);
byId("kill-code").addEventListener("click", enterKillCode);
startCombat();
