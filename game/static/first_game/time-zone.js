// A rented server's zone is rarely the GM's, so the form begins with the browser's.
import { byId } from "../world/dom.js";

const zones = /** @type {HTMLSelectElement} */ (byId("id_time_zone"));
// Browsers still use the old spelling.
const own = new Intl.DateTimeFormat().resolvedOptions().timeZone.replace("Europe/Kiev", "Europe/Kyiv");

if ("fresh" in byId("new-game").dataset && [...zones.options].some(({ value }) => value === own))
  zones.value = own;
