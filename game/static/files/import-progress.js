// While a form of the import page is on its way, asks the server how far it has got.
import { byId } from "../world/dom.js";
import { followProgress } from "../world/progress.js";

const status = byId("import_progress");
const label = /** @type {HTMLElement} */ (status.lastElementChild);

byId("content-main").addEventListener("submit", (event) => {
  // A second click would replace the answer to the first with "already imported".
  if (!status.hidden) return event.preventDefault();
  status.hidden = false;
  label.textContent = gettext("Working…");
  status.scrollIntoView({ block: "nearest" });
  followProgress(status);
});

// New choices need a new preview.
document.getElementById("choices_form")?.addEventListener("input", () => {
  document.querySelector("#import_form [type=submit]")?.setAttribute("disabled", "");
});
