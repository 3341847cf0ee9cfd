// While a form of the import page is on its way, asks the server how far it has got.
import { byId } from "../world/dom.js";

const POLL_MS = 500;
const status = byId("import_progress");
const bar = /** @type {HTMLProgressElement} */ (status.firstElementChild);
const label = /** @type {HTMLElement} */ (status.lastElementChild);

async function poll() {
  const step = await fetch(status.dataset.url ?? "")
    .then((response) => response.json())
    // The form's own answer reports any failure.
    .catch(() => ({}));
  if (step.text) label.textContent = step.text;
  if (step.total) bar.value = step.done / step.total;
  else bar.removeAttribute("value");
  if (!status.hidden) setTimeout(poll, POLL_MS);
}

byId("content-main").addEventListener("submit", (event) => {
  // A second click would replace the answer to the first with "already imported".
  if (!status.hidden) return event.preventDefault();
  status.hidden = false;
  label.textContent = gettext("Working…");
  status.scrollIntoView({ block: "nearest" });
  setTimeout(poll, POLL_MS);
});

// The Back button can restore the page as it was left.
window.addEventListener("pageshow", (event) => {
  if (event.persisted) status.hidden = true;
});

// New choices need a new preview.
document.getElementById("choices_form")?.addEventListener("input", () => {
  document.querySelector("#import_form [type=submit]")?.setAttribute("disabled", "");
});
