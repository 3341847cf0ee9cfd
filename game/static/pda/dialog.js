import { byId, h } from "../world/dom.js";

/**
 * Asks the player, and says whether they agreed.
 * @param {{title: string, content?: (Node | string)[], agree: string, style?: string}} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, content = [], agree, style = "primary" }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  const choices = h(
    "div",
    { class: "choices" },
    h("button", { class: "button", type: "button", onclick: () => dialog.close("") }, gettext("Close")),
    h("button", { class: `button ${style}`, value: "yes" }, agree),
  );
  dialog.replaceChildren(h("form", { method: "dialog" }, h("h2", {}, title), ...content, choices));
  dialog.setAttribute("aria-label", title);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
