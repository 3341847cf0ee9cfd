// The signs of bases and shelters. A scan counts as being there, also with the screen off or no GPS.
import {
  addEntryKind,
  addScannable,
  askForCode,
  fill,
  onScan,
  photoOf,
  sendFromPhoto,
  stamp,
  state,
  submit,
} from "../pda/toolkit.js";
import { knownHazards } from "./outlines.js";

const ROUTE = "signs/scan";
// A second scan within this time is a double tap. A later one renews a shelter's cover.
const SAME_SCAN_MS = 20_000;

/** @param {{name: string, kind: string, alive: boolean, returnsAt: string | null}} place */
function outcome({ name, kind, alive, returnsAt }) {
  const place = { name };
  if (kind === "shelter")
    return fill(gettext("%(name)s shelters you for 15 minutes from your scan, while you stay."), place);
  if (returnsAt) return fill(gettext("Your wait at %(name)s runs, also with the screen off."), place);
  return fill(
    alive ? gettext("%(name)s: you are alive.") : gettext("%(name)s cannot bring you back."),
    place,
  );
}

/** @param {string} code @param {string | null} placeId from the QR code, so that no signal is needed to know it */
function scan(code, placeId) {
  const name = knownHazards().find(({ id }) => id === placeId)?.name ?? code;
  const turn = Math.floor(stamp().at / SAME_SCAN_MS);
  const label = fill(gettext("Sign: %(name)s"), { name });
  return submit({
    kind: "sign",
    route: ROUTE,
    body: { code, turn },
    label,
    id: `${placeId ?? code} ${turn}`,
  });
}

async function typeCode() {
  const code = await askForCode(gettext("Type a sign's code"), gettext("It is printed under the QR code."));
  if (code) await scan(code, null);
}

addEntryKind("sign", { outcome });
onScan("sign", (code, scanned) => {
  const photo = photoOf(scanned);
  return photo
    ? sendFromPhoto(photo, { route: ROUTE, body: { code }, outcome })
    : scan(code, scanned.get("of"));
});
addScannable({
  isInGame: () => state.game?.hasBases || knownHazards().some(({ hazardKind }) => hazardKind === "shelter"),
  typing: { label: gettext("Type a sign's code"), start: typeCode },
});
