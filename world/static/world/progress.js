// While a form is on its way, asks the server how far it has got. Short work shows nothing.
import { h } from "./dom.js";

const POLL_MS = 500;

/**
 * @param {HTMLElement} status Holds a bar and a label, and names the address to ask.
 */
export function followProgress(status) {
  const bar = /** @type {HTMLProgressElement} */ (status.firstElementChild);
  const label = /** @type {HTMLElement} */ (status.lastElementChild);
  let isFollowing = true;

  async function poll() {
    const step = await fetch(status.dataset.url ?? "")
      .then((response) => response.json())
      // The form's own answer reports any failure.
      .catch(() => ({}));
    if (!isFollowing) return;
    if (step.text) {
      label.textContent = step.text;
      status.hidden = false;
      if (step.total) bar.value = step.done / step.total;
      else bar.removeAttribute("value");
    }
    setTimeout(poll, POLL_MS);
  }

  setTimeout(poll, POLL_MS);
  // The Back button can restore the page as it was left.
  window.addEventListener("pageshow", (event) => {
    if (!event.persisted) return;
    isFollowing = false;
    status.hidden = true;
  });
}

const longWork = document.getElementById("long_work");
// A form that comes with a ticket shows its own progress.
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!longWork || event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (form.querySelector("[name=progress]")) return;
  form.append(h("input", { type: "hidden", name: "progress", value: longWork.dataset.ticket }));
  followProgress(longWork);
});
