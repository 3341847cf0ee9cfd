// The game's form offers to move every planned time only once its start differs from the saved one.
import { byId } from "../world/dom.js";

const box = /** @type {HTMLInputElement} */ (byId("id_move_times"));
const row = /** @type {HTMLElement} */ (box.closest(".form-row"));
const start = /** @type {HTMLInputElement} */ (byId("id_starts_at"));
const zone = /** @type {HTMLSelectElement} */ (byId("id_time_zone"));

function offer() {
  const isMoved = start.value !== box.dataset.start || zone.value !== box.dataset.zone;
  row.classList.toggle("hidden", !(start.value && isMoved));
}

for (const field of [start, zone]) field.addEventListener("input", offer);
offer();
