// A dialog that stays open while the server answers, so that a refusal costs nothing of what was chosen.
import { ask, closeDialog, h, showObstacle, watchObstacles } from "../pda/toolkit.js";

/**
 * @typedef {object} Standing
 * @property {string} label of the button
 * @property {import("../pda/toolkit.js").Obstacle | null} obstacle
 * @property {boolean} [isEmpty] there is nothing to send
 * @property {boolean} [isFrozen] the rows cannot be changed
 * @property {string} [summary]
 */

let refreshOpenDesk = () => {};
watchObstacles(["markers"], () => refreshOpenDesk());

/** @param {string} text */
export const obstacleOf = (text) => ({ label: "", text });

/** @param {{title: string, standing: () => Standing, press: () => Promise<unknown>}} plan */
export function openDesk({ title, standing, press }) {
  const rows = h("fieldset", { class: "wares" });
  const [summary, reason] = [h("p", { class: "sums" }), h("p")];
  const problem = h("p", { class: "problem", role: "alert" });
  const button = h("button", { class: "button primary", type: "button", onclick: () => run(press) });
  let [isOpen, isBusy] = [true, false];

  function refresh() {
    const now = standing();
    summary.textContent = now.summary ?? "";
    button.textContent = now.label;
    button.disabled = isBusy || Boolean(now.isEmpty);
    rows.disabled = isBusy || Boolean(now.isFrozen);
    showObstacle(now.obstacle, reason, [button]);
    reason.hidden ||= reason.textContent === problem.textContent;
  }

  /** @param {() => Promise<unknown>} work */
  async function run(work) {
    if (isBusy) return;
    isBusy = true;
    say("");
    await work();
    isBusy = false;
    refresh();
  }

  /** @param {string} text */
  function say(text) {
    problem.textContent = text;
    refresh();
  }

  /** @param {(Node | string)[]} children */
  function show(children) {
    const [focused, top] = [document.activeElement?.getAttribute("data-key"), rows.parentElement?.scrollTop];
    rows.replaceChildren(...children);
    rows.parentElement?.scrollTo(0, top ?? 0);
    /** @type {HTMLElement | null} */ (rows.querySelector(`[data-key="${focused}"]`))?.focus();
    refresh();
  }

  const content = [h("div", { class: "shelves" }, rows), summary, reason, problem];
  ask({ title, content }).then(() => (isOpen = false));
  rows.form?.classList.add("desk");
  rows.form?.querySelector(".choices")?.append(button);
  // Enter in a field would close it.
  rows.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  refreshOpenDesk = () => void (isOpen && refresh());
  return { show, say, run, refresh, isOpen: () => isOpen, close: () => isOpen && closeDialog() };
}

/** @typedef {ReturnType<typeof openDesk>} Desk */

export const unsureText = () =>
  gettext("No answer, so it may have gone through. Try again: it will not happen twice.");
