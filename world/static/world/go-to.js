// A box on a map for a typed or pasted position. The server reads it.
import { h } from "./dom.js";

/** @param {string} previewUrl @param {string} text */
const ask = async (previewUrl, text) =>
  (await fetch(`${previewUrl}?${new URLSearchParams({ latitude: text })}`)).json();

/** @param {string} previewUrl @param {string} text @returns {Promise<L.LatLngTuple | null>} */
export const readPlace = async (previewUrl, text) => (await ask(previewUrl, text)).place;

/** @param {L.Map} map @param {string} previewUrl @returns {(text: string) => void} shows a note beneath the box */
export function addGoTo(map, previewUrl) {
  const box = /** @type {HTMLInputElement} */ (
    h("input", {
      type: "text",
      class: "go-to",
      enterkeyhint: "go",
      placeholder: gettext("Go to 50.123, 30.456"),
      "aria-label": gettext("Go to"),
    })
  );
  const note = h("div", { class: "map-note go-to-note", role: "status" });
  const say = (/** @type {string} */ text) => void (note.textContent = text);
  map.getContainer().append(box, note);
  L.DomEvent.disableClickPropagation(box);
  map.on("click", () => say(""));

  async function go() {
    if (!box.value.trim()) return say("");
    const answer = await ask(previewUrl, box.value).catch(() => ({
      error: gettext("The server did not answer. Try again."),
    }));
    if (answer.place) map.setView(answer.place, 15, { animate: false });
    say(answer.place ? "" : (answer.error ?? gettext("That is not a position. Try 50.123, 30.456.")));
  }
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    go();
  });
  box.addEventListener("paste", () => setTimeout(go));
  return say;
}
