// A preset fills the two numbers, and editing a number turns the preset to Custom.
import { byId } from "../world/dom.js";

const preset = /** @type {HTMLSelectElement} */ (byId("id_preset"));
const delay = /** @type {HTMLInputElement} */ (byId("id_respawn_delay_minutes"));
const radius = /** @type {HTMLInputElement} */ (byId("id_respawn_radius_meters"));
/** @type {Record<string, {delay_minutes: number, radius_meters: number}>} */
const presets = JSON.parse(preset.dataset.presets ?? "{}");

preset.addEventListener("change", () => {
  const numbers = presets[preset.value];
  if (!numbers) return;
  delay.valueAsNumber = numbers.delay_minutes;
  radius.valueAsNumber = numbers.radius_meters;
});
for (const number of [delay, radius]) number.addEventListener("input", () => (preset.value = "custom"));
