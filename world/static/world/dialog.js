import { byId, h } from "./dom.js";

// Safari has no <dialog> before 15.4. There it is a plain element, which is laid over the page by hand.
const IS_NATIVE = typeof document.createElement("dialog").showModal === "function";
const OVER_THE_PAGE =
  "position: fixed; z-index: 2001; top: 50%; left: 50%; right: auto; margin: 0; max-height: 90vh; " +
  "overflow-y: auto; padding: 20px; transform: translate(-50%, -50%)";

const backdrop = h("div");
backdrop.style.cssText = "position: fixed; z-index: 2000; inset: 0; background: #000b";
if (!IS_NATIVE) document.getElementById("dialog")?.toggleAttribute("hidden", true);

/** @type {((agreed: boolean) => void) | null} */
let answer = null;

/** @param {HTMLDialogElement} dialog */
function open(dialog) {
  // The event comes late, when the next question may be showing.
  dialog.onclose = () => dialog.open || closeDialog();
  if (IS_NATIVE) return dialog.showModal();
  dialog.style.cssText = OVER_THE_PAGE;
  dialog.hidden = false;
  dialog.setAttribute("open", "");
  dialog.setAttribute("role", "dialog");
  dialog.onkeydown = (event) => void (event.key === "Escape" && closeDialog());
  dialog.before(backdrop);
  /** @type {HTMLElement | null} */ (dialog.querySelector("input, select, textarea, button"))?.focus();
}

export function closeDialog(agreed = false) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  if (IS_NATIVE) dialog.close();
  else {
    dialog.removeAttribute("open");
    dialog.hidden = true;
    backdrop.remove();
  }
  answer?.(agreed);
  answer = null;
}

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
    h("button", { class: "button", type: "button", onclick: () => closeDialog() }, gettext("Close")),
    agree && h("button", { class: `button ${style}` }, agree),
  );
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    closeDialog(Boolean(agree));
  };
  closeDialog();
  dialog.replaceChildren(h("form", { onsubmit }, h("h2", {}, title), ...content, choices));
  dialog.setAttribute("aria-label", title);
  open(dialog);
  return new Promise((resolve) => (answer = resolve));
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
