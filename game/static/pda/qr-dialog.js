// A QR code for someone else to scan. The server draws it, with `world.access.links.qr_code`.
import { ask } from "../world/dialog.js";
import { h } from "../world/dom.js";

/**
 * @param {{title: string, qr: string, hint: string, code?: string}} shown `code` is for typing instead
 * @returns {Promise<unknown>} once it is closed, by the player or by `closeDialog`
 */
export function showQr({ title, qr, hint, code }) {
  const picture = h("img", { class: "qr", src: qr, alt: gettext("QR code") });
  picture.style.justifySelf = "center";
  const typed = code ? [h("p", { class: "code-box" }, code)] : [];
  return ask({ title, content: [picture, ...typed, h("p", { class: "dim" }, hint)] });
}
