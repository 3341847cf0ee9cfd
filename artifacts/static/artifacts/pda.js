// Artifacts and emissions on the PDA.
import { addHeat, addHunt, addLook, addTexts, circleOf, latLng, serverText } from "../pda/toolkit.js";
import { isOwnClaim } from "./claims.js";
import { startControls } from "./controls.js";
import { heat } from "./detector.js";
import { startEmissions } from "./emissions.js";
import { coarseSignal, startSpots } from "./spots.js";

/** @param {import("../pda/toolkit.js").Marker} marker */
function layer(marker) {
  if (marker.radiusMeters)
    return circleOf(marker, { dashArray: marker.state === "extracting" ? "10 8" : undefined });
  const icon = L.divIcon({ className: marker.waits ? "spot waits" : "spot", iconSize: [44, 44] });
  return L.marker(latLng(marker), { icon, bubblingMouseEvents: true, title: marker.name });
}

/** @param {import("../pda/toolkit.js").Marker} marker */
function describe(marker) {
  if (marker.waits) return gettext("Your pickup waits to be sent. It does not count yet.");
  return marker.state === "extracting" && isOwnClaim(marker.id)
    ? gettext("Your hold")
    : serverText(marker.tooltip);
}

addLook("artifact", { layer, describe });
addHeat(heat);
addHunt(() => coarseSignal() > 0);
addTexts({
  "Artifact nearby (50m)": gettext("Artifact nearby (50m)"),
  "Artifact detected": gettext("Artifact detected"),
  "Someone extracting...": gettext("Someone extracting..."),
  "New artifact detected!": gettext("New artifact detected!"),
  "Artifact respawning, check back later": gettext("Artifact respawning, check back later"),
  "Someone with no signal had already taken this artifact.": gettext(
    "Someone with no signal had already taken this artifact.",
  ),
  "An emission is coming!": gettext("An emission is coming!"),
  "A deadly emission is coming!": gettext("A deadly emission is coming!"),
  "The emission has moved the artifacts.": gettext("The emission has moved the artifacts."),
});
startEmissions();
startSpots();
startControls();
