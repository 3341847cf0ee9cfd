import { byId, h } from "./dom.js";
import { setLayer } from "./layers.js";

// A modal <dialog> would lie above the PDA's SOS button, and Safari has none before 15.4.
const IS_NATIVE =
  typeof document.createElement("dialog").showModal === "function" && !document.getElementById("pda");
// It keeps clear of the top bar.
const OVER_THE_PAGE =
  "position: fixed; top: calc(50% + 24px); left: 50%; right: auto; margin: 0; max-height: calc(100% - 56px); " +
  "overflow-y: auto; padding: 20px; transform: translate(-50%, -50%)";

const backdrop = h("div");
backdrop.style.cssText = "position: fixed; inset: 0; background: #000b";
if (!IS_NATIVE) document.getElementById("dialog")?.toggleAttribute("hidden", true);

/** @type {import("./layers.js").Layer} */
const layer = {
  rank: "dialog",
  get element() {
    return byId("dialog");
  },
  backdrop,
  dismiss: () => closeDialog(),
  onTop() {
    const controls = layer.element.querySelectorAll("input, select, textarea, button");
    /** @type {HTMLElement | undefined} */ (
      [...controls].find((one) => !one.matches("[hidden], :disabled"))
    )?.focus();
  },
};

/** @type {((agreed: boolean) => void) | null} */
let answer = null;

/** @param {HTMLDialogElement} dialog */
function open(dialog) {
  // The event comes late, when the next question may be showing.
  dialog.onclose = () => dialog.open || closeDialog();
  if (IS_NATIVE) return dialog.showModal();
  dialog.style.cssText = OVER_THE_PAGE;
  dialog.setAttribute("open", "");
  dialog.setAttribute("role", "dialog");
  setLayer(layer, true);
}

export function closeDialog(agreed = false) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  if (IS_NATIVE) dialog.close();
  else {
    dialog.removeAttribute("open");
    setLayer(layer, false);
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
