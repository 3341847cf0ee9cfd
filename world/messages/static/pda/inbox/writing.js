// A dialog for a few words. A new message closes any dialog, so what was typed is kept until it is sent.
import { ask } from "../../world/dialog.js";
import { h } from "../../world/dom.js";

/** @type {Map<string, string>} */
const drafts = new Map();

/**
 * @param {{title: string, draft: string, length?: number, more?: HTMLElement[], agree?: string}} question
 *   `draft` names what is being written
 * @returns {Promise<string | null>} what was typed, unless they backed out
 */
export async function askForText({ title, draft, length = 500, more = [], agree = gettext("Send") }) {
  const limits = { required: true, maxlength: length, pattern: ".*\\S.*" };
  const box = h("input", {
    class: "code-box words sentence",
    autocomplete: "off",
    "aria-label": title,
    ...limits,
  });
  box.value = drafts.get(draft) ?? "";
  const agreed = await ask({ title, content: [box, ...more], agree });
  drafts.set(draft, agreed ? "" : box.value);
  return agreed ? box.value.trim() : null;
}
