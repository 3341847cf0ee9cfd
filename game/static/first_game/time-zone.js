// A rented server's zone is rarely the GM's, so the form begins with the browser's.
import { byId } from "../world/dom.js";

const zones = /** @type {HTMLSelectElement} */ (byId("id_time_zone"));
/** Browsers still give some zones their old names, such as Europe/Kiev. @param {string} timeZone */
function asBrowserCallsIt(timeZone) {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return null;
  }
}

if ("fresh" in byId("new-game").dataset) {
  const own = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const names = [...zones.options].map(({ value }) => value);
  zones.value = names.includes(own)
    ? own
    : (names.find((name) => asBrowserCallsIt(name) === own) ?? zones.value);
}
