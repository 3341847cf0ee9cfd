// A QR code in the field opens the PDA with its meaning after the #.
import { registered } from "./registry.js";
import { showView } from "./tabs.js";

function useScan() {
  const scanned = new URLSearchParams(location.hash.slice(1));
  history.replaceState(history.state, "", location.pathname + location.search);
  if (scanned.has("self-test")) showView("more");
  for (const [name, handle] of registered.scans) {
    const value = scanned.get(name);
    if (value) handle(value, scanned);
  }
}

export function startScanning() {
  addEventListener("hashchange", useScan);
  useScan();
}
