// While a form of the import page is on its way, asks the server how far it has got.
import { byId, pageData } from "../world/dom.js";
import { followProgress } from "../world/progress.js";
import { uploadInPieces } from "../world/upload.js";

const status = byId("import_progress");
const label = /** @type {HTMLElement} */ (status.lastElementChild);

byId("content-main").addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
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

const files = document.getElementById("files");
if (files instanceof HTMLInputElement) {
  const fits = (/** @type {File} */ file) => /\.zip$/i.test(file.name);
  const preparing = gettext("Checking the game. A large map takes a few minutes.");
  uploadInPieces(files, { ...pageData("upload-limits"), fits, preparing });
}
