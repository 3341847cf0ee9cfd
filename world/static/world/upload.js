// Sends a form's large file in pieces that each fit into a request, and then the form without it.
import { byId, fill, h } from "./dom.js";
import { csrfToken, newKey, timeoutSignal } from "./http.js";

const PIECE_BYTES = 2 * 1024 * 1024;
const PIECE_MS = 120_000;

/**
 * The page has a `#progress` and a `#status`.
 * @param {HTMLInputElement} input
 * @param {{maxBytes: number, tooLarge: string, fits?: (file: File) => boolean, preparing: string}} options
 */
export function uploadInPieces(input, { maxBytes, tooLarge, fits = () => true, preparing }) {
  const form = /** @type {HTMLFormElement} */ (input.form);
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
    const file = input.files?.[0];
    if (!file || input.files?.length !== 1 || !fits(file)) return;
    event.preventDefault();
    const problem = file.size > maxBytes ? tooLarge : await sendPieces(file);
    if (problem) return say(problem, false);
    progress.removeAttribute("value");
    say(preparing, true);
    // The file's own box is disabled by now, so the form goes without it.
    for (const [name, value] of Object.entries({ ticket: upload.ticket, name: file.name, size: file.size }))
      form.append(h("input", { type: "hidden", name, value }));
    form.submit();
  });
}
