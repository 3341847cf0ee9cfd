// Before a resume or an all-clear, the GM sends or skips each thing that the pause has held up.
import { ask } from "../world/dialog.js";
import { h } from "../world/dom.js";
import { call, read } from "./api.js";

/** @typedef {{kind: string, name: string, detail: string, heldUp: {id: string, outcome: string}}} Plan */

/** @param {{items: Plan[]}} timeline */
const heldUp = (timeline) => timeline.items.filter((plan) => plan.heldUp);

/** @param {Plan} plan @param {Set<string>} skipped */
function choiceFor({ kind, name, detail, heldUp: { id, outcome } }, skipped) {
  const option = (/** @type {string} */ label, /** @type {boolean} */ skips) => {
    const onchange = () => (skips ? skipped.add(id) : skipped.delete(id));
    return h(
      "label",
      {},
      h("input", { type: "radio", name: id, checked: skipped.has(id) === skips, onchange }),
      label,
    );
  };
  return h(
    "fieldset",
    { class: "held-up" },
    h("legend", {}, name ? `${kind}: ${name}` : kind),
    detail && h("p", {}, detail),
    h("p", { class: "quiet" }, outcome),
    option(gettext("Go ahead"), false),
    option(gettext("Skip"), true),
  );
}

/** @param {{title: string, about: string, agree: string, route: string, body?: object}} question */
export async function askToResume({ title, about, agree, route, body }) {
  const box = h("textarea", { maxlength: 500, rows: 2 });
  /** @type {Set<string>} */
  const skipped = new Set();
  let timeline = await call("GET", "timeline");
  while (timeline) {
    const listed = heldUp(timeline);
    const content = [
      h("p", { tabindex: -1, autofocus: true }, about),
      ...(listed.length ? [h("h3", {}, gettext("This fell due in the pause"))] : []),
      ...listed.map((plan) => choiceFor(plan, skipped)),
      h("label", {}, gettext("Message to all players (optional)"), box),
    ];
    if (!(await ask({ title, content, agree }))) return;
    // More may have fallen due while the dialog was open.
    timeline = (await read("timeline")) ?? timeline;
    if (heldUp(timeline).every((plan) => listed.some((one) => one.heldUp.id === plan.heldUp.id)))
      return void (await call("POST", route, { ...body, text: box.value, skip: [...skipped] }));
  }
}
