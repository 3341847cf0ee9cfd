import { byId, h } from "./dom.js";

/**
 * Asks, and says whether the answer was yes. Without `agree` it only tells.
 * @param {{title: string, content?: (Node | string)[], agree?: string, style?: string}} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, content = [], agree, style = "primary" }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  const choices = h(
    "div",
    { class: "choices" },
    h("button", { class: "button", type: "button", onclick: () => dialog.close("") }, gettext("Close")),
    agree && h("button", { class: `button ${style}`, value: "yes" }, agree),
  );
  dialog.replaceChildren(h("form", { method: "dialog" }, h("h2", {}, title), ...content, choices));
  dialog.setAttribute("aria-label", title);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/**
 * @param {string} title
 * @param {string} hint
 * @returns {Promise<string | null>} what was typed, unless they backed out
 */
export async function askForCode(title, hint) {
  const box = h("input", {
    class: "code-box",
    required: true,
    maxlength: 40,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    "aria-label": title,
  });
  const agreed = await ask({ title, content: [h("p", { class: "dim" }, hint), box], agree: gettext("Send") });
  return agreed ? box.value : null;
}
