// A QR code reaches the PDA through its own scanner, or through the camera app, with its meaning after the #.
import { byId, h } from "../../world/dom.js";
import { addMapButton } from "../map/buttons.js";
import { showRefusal } from "../screen/notices.js";
import { meaningOf, scannables, useScan } from "../scan-codes.js";
import { foreignCode, startPhotos } from "./photo-queue.js";
import { watch } from "../state.js";

function useAddress() {
  const scanned = new URLSearchParams(location.hash.slice(1));
  if ([...scanned.values()].some(Boolean) && !meaningOf(location.href)) showRefusal(foreignCode());
  history.replaceState(history.state, "", location.pathname + location.search);
  useScan(scanned);
}

const openScanner = () =>
  import("./dialog.js").then(
    (scanner) => scanner.openScanner(),
    () => showRefusal(gettext("A part of the PDA did not load. Reload the page when you have signal.")),
  );

function addButtons() {
  const button = { type: "button", onclick: openScanner };
  const onMap = h("button", { ...button, id: "scan", class: "button primary" }, gettext("Scan"));
  addMapButton(onMap);
  byId("sign-out").before(h("button", { ...button, class: "button" }, gettext("Scan a QR code")));
  watch(["game", "markers"], () => void (onMap.hidden = !scannables.some((one) => one.isInGame())));
}

export function startScanning() {
  addButtons();
  startPhotos();
  addEventListener("hashchange", useAddress);
  useAddress();
}
