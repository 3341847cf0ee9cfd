// The PDA's scanner, for the codes that the systems know.
import { closeDialog } from "../../world/dialog.js";
import { showRefusal } from "../screen/notices.js";
import { findDetector, shrink, textsIn, toJpeg } from "./camera.js";
import { meaningOf, scannables, useScan } from "../scan-codes.js";
import { foreignCode, queuePhoto } from "./photo-queue.js";
import { showScanner } from "./viewfinder.js";
import { stamp } from "../clock/steady-clock.js";

/** @param {File} file */
async function usePhoto(file) {
  const taken = stamp();
  const canvas = await shrink(file).catch(() => null);
  if (!canvas) return showRefusal(gettext("That is not a photo. Take another, or type the code."));
  const texts = await textsIn(await findDetector(), canvas);
  const scanned = texts.map(meaningOf).find(Boolean);
  if (scanned) useScan(scanned);
  else if (texts.length) showRefusal(foreignCode());
  else await queuePhoto(toJpeg(canvas), taken);
}

/** @param {string[]} texts */
function onTexts(texts) {
  const scanned = texts.map(meaningOf).find(Boolean);
  if (!scanned) return foreignCode();
  closeDialog();
  useScan(scanned);
}

export const openScanner = () =>
  showScanner({
    title: gettext("Scan"),
    photoHint: gettext(
      "Take a close, sharp photo of the QR code. It is read when you have signal, so with none it is safer to type the code.",
    ),
    typings: scannables.flatMap(({ typing, isInGame }) => (typing && isInGame() ? typing : [])),
    onTexts,
    onPhoto: usePhoto,
  });
