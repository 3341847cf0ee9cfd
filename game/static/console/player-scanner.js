// Finds out who stands in front of you, by their badge or their card. It needs only a #dialog, not the console.
import { findDetector, shrink, textsIn, toJpeg } from "../pda/scan/camera.js";
import { showScanner } from "../pda/scan/viewfinder.js";
import { ask, askForCode, closeDialog } from "../world/dialog.js";
import { h } from "../world/dom.js";

/** @typedef {{text: string} | {code: string} | {photo: string}} Shown the server's `ShownBadge` */

const BADGE_OR_CARD = /#player=|\/join\/./;

/** @param {string[]} texts */
const badgeAmong = (texts) => texts.find((text) => BADGE_OR_CARD.test(text));

/** @param {(shown: Shown) => unknown} use sends it to a route that takes a `ShownBadge`; not called if they back out */
export function scanPlayer(use) {
  const title = gettext("Scan a player");

  /** @param {string[]} texts */
  function onTexts(texts) {
    const text = badgeAmong(texts);
    if (!text) return gettext("That is not a player's badge or card.");
    closeDialog();
    use({ text });
  }

  /** @param {File} file */
  async function onPhoto(file) {
    const canvas = await shrink(file).catch(() => null);
    const problem = h("p", {}, gettext("That is not a photo. Take another, or type the code."));
    if (!canvas) return ask({ title, content: [problem] });
    const text = badgeAmong(await textsIn(await findDetector(), canvas));
    use(text ? { text } : { photo: toJpeg(canvas) });
  }

  const label = gettext("Type the card's code");
  async function start() {
    const code = await askForCode(label, gettext("It is printed under the QR code."));
    if (code) use({ code });
  }

  const photoHint = gettext("Take a close, sharp photo of the badge on their PDA, or of their card.");
  return showScanner({ title, photoHint, typings: [{ label, start }], onTexts, onPhoto });
}
