// Shows each objective only the fields of its kind, and lets it move up.
import { byId, h } from "../world/dom.js";

const group = byId("objectives-group");
const ROWS = ".inline-related:not(.empty-form)";

/** @param {Element} row @returns {Map<string, HTMLInputElement>} by the name without its prefix */
const controlsOf = (row) =>
  new Map(
    [.../** @type {NodeListOf<HTMLInputElement>} */ (row.querySelectorAll(".form-row [name]"))].map(
      (control) => [control.name.replace(/^objectives-\d+-/, ""), control],
    ),
  );

/** With a target, the text only renames it. @param {HTMLInputElement} text @param {boolean} hasTarget */
function labelText(text, hasTarget) {
  const label = /** @type {HTMLLabelElement} */ (text.labels?.[0]);
  label.dataset.own ??= label.textContent ?? "";
  label.textContent = hasTarget ? `${text.dataset.withTarget}:` : label.dataset.own;
}

/** @param {Element} row */
function showKind(row) {
  const controls = controlsOf(row);
  const kind = controls.get("kind");
  if (!kind) return;
  /** @type {string[]} */
  const wanted = JSON.parse(kind.dataset.fields ?? "{}")[kind.value] ?? [];
  for (const [name, control] of controls) {
    // A text that is there takes effect, so it stays in sight.
    const isShown = control === kind || wanted.includes(name) || (name === "text" && control.value !== "");
    control.closest(".form-row")?.toggleAttribute("hidden", !isShown);
    control.disabled = !isShown;
    if (name === "text") labelText(control, wanted[0] !== "text");
  }
}

/** The rows stay where they are, since Django goes by their numbers. @param {Element} row */
function moveUp(row) {
  const above = /** @type {Element} */ (row.previousElementSibling);
  const others = controlsOf(above);
  for (const [name, control] of controlsOf(row)) {
    const other = /** @type {HTMLInputElement} */ (others.get(name));
    [control.value, other.value] = [other.value, control.value];
  }
  for (const one of [row, above]) {
    for (const errors of one.querySelectorAll(".errorlist")) errors.remove();
    showKind(one);
  }
}

function showAll() {
  for (const row of group.querySelectorAll(ROWS)) {
    showKind(row);
    if (row.querySelector(".move-up")) continue;
    const button = { type: "button", class: "move-up", onclick: () => moveUp(row) };
    row.querySelector("h3")?.append(h("button", button, `↑ ${gettext("Move up")}`));
  }
}

group.addEventListener("change", showAll);
document.addEventListener("formset:added", showAll);
showAll();
