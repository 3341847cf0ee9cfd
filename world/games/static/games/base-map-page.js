// Shows the game's base map, and uploads a new one in pieces that each fit into a request.
import { byId, fill, h, pageData } from "../world/dom.js";
import { FieldMap } from "../world/field-map.js";
import { csrfToken, newKey, timeoutSignal } from "../world/http.js";

const PIECE_BYTES = 2 * 1024 * 1024;
const PIECE_MS = 120_000;

/** @type {{field: import("../world/field-map.js").Field, maxBytes: number, tooLarge: string}} */
const { field, maxBytes, tooLarge } = pageData("base-map-config");
const form = /** @type {HTMLFormElement} */ (byId("upload_form"));
const input = /** @type {HTMLInputElement} */ (byId("file"));
const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
let upload = { ticket: newKey(), sent: 0 };

/** @param {string} text @param {boolean} isBusy */
function say(text, isBusy) {
  Object.assign(byId("status"), { textContent: text, className: isBusy || !text ? "" : "errornote" });
  for (const control of form.querySelectorAll("input:not([type=hidden])"))
    control.toggleAttribute("disabled", isBusy);
  progress.hidden = !isBusy;
}

/** @param {File} file @returns {Promise<string | null>} what went wrong */
async function sendPieces(file) {
  const game = String(new FormData(form).get("_game"));
  do {
    progress.value = upload.sent / (file.size || 1);
    say(fill(gettext("Uploading: %(percent)s%"), { percent: Math.floor(progress.value * 100) }), true);
    const query = new URLSearchParams({ _game: game, ticket: upload.ticket, offset: String(upload.sent) });
    const answer = await fetch(`?${query}`, {
      method: "POST",
      headers: { "X-CSRFToken": csrfToken(), "Content-Type": "application/octet-stream" },
      body: file.slice(upload.sent, upload.sent + PIECE_BYTES),
      signal: timeoutSignal(PIECE_MS),
    }).catch(() => null);
    if (answer?.status === 422) {
      upload = { ticket: newKey(), sent: 0 };
      return (await answer.json()).message;
    }
    if (answer?.redirected || answer?.status === 403)
      return gettext("You were signed out. Sign in in another tab, then press the button again.");
    if (answer?.status === 503)
      return gettext(
        "The server cannot save this now. If its disk is full, make room. Then press the button again.",
      );
    if (answer?.status !== 204) return gettext("The upload broke off. Press the button again to go on.");
    upload.sent += PIECE_BYTES;
  } while (upload.sent < file.size);
  return null;
}

input.addEventListener("change", () => {
  upload = { ticket: newKey(), sent: 0 };
  say("", false);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const file = input.files?.[0];
  if (!file) return;
  const problem = file.size > maxBytes ? tooLarge : await sendPieces(file);
  if (problem) return say(problem, false);
  progress.removeAttribute("value");
  say(gettext("Preparing the map. A large one takes a few minutes."), true);
  // The file's own box is disabled by now, so the form goes without it.
  for (const [name, value] of Object.entries({ ticket: upload.ticket, name: file.name, size: file.size }))
    form.append(h("input", { type: "hidden", name, value }));
  form.submit();
});

byId("removal").addEventListener("submit", (event) => {
  if (!confirm(gettext("Remove the map, also from players' phones?"))) event.preventDefault();
});

if (field.baseMap) {
  const fieldMap = new FieldMap(byId("preview"), { scrollWheelZoom: false });
  fieldMap.show(field);
  fieldMap.map.fitBounds(field.baseMap.extent, { animate: false });
  const hasBoundary = field.areas.some((area) => area.kind === "boundary");
  byId("elsewhere").hidden = !hasBoundary || Boolean(fieldMap.extent()?.intersects(field.baseMap.extent));
}
