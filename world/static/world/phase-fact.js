import { fill } from "./dom.js";

/**
 * The line about its phase on the console's card of a row.
 * @param {Record<string, any>} row
 */
export function phaseFact({ phase, outsidePhase }) {
  if (!phase) return "";
  const text = outsidePhase
    ? gettext("Players cannot see it: the phase “%(phase)s” is not running.")
    : gettext("Phase: %(phase)s");
  return fill(text, { phase });
}
