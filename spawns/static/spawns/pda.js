// NPCs on the PDA.
import {
  addLook,
  addScannable,
  byId,
  fill,
  h,
  latLng,
  onScan,
  photoOf,
  sendFromPhoto,
  state,
} from "../pda/toolkit.js";
import { enterKillCode, sendKillCode, startCombat, tellOfKill } from "./combat.js";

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
onScan("kill", (code, scanned) => {
  const photo = photoOf(scanned);
  if (!photo) return sendKillCode(code);
  return sendFromPhoto(photo, {
    route: "npcs/kill-code",
    body: { code },
    outcome: (blow) => tellOfKill(blow, { isLate: true }),
  });
});
addScannable({
  isInGame: () => [...state.markers.values()].some((marker) => marker.playedByActor),
  typing: { label: gettext("Enter an actor's code"), start: enterKillCode },
});
byId("kill-code").addEventListener("click", enterKillCode);
startCombat();
