// A QR code on a door or an actor's phone opens the PDA with its meaning after the #.
import { sendKillCode } from "./combat.js";
import { enterRoom } from "./rooms.js";
import { showView } from "./tabs.js";

function useScan() {
  const scanned = new URLSearchParams(location.hash.slice(1));
  const [kill, room] = [scanned.get("kill"), scanned.get("room")];
  history.replaceState(null, "", location.pathname + location.search);
  if (scanned.has("self-test")) showView("more");
  if (kill) sendKillCode(kill);
  if (room) {
    showView("rooms");
    enterRoom(Number(room), scanned.get("code") ?? "");
  }
}

export function startScanning() {
  addEventListener("hashchange", useScan);
  useScan();
}
