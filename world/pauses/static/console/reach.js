// How many phones will not hear of a pause or a cease-fire.
import { fill, h } from "../world/dom.js";
import { read } from "./api.js";

const COUNT_EVERY_MS = 3000;

/** @param {{count: number, outOfReach: number} | null} reach */
function describe(reach) {
  if (!reach) return gettext("The server has not said how many phones are out of reach.");
  if (!reach.count) return gettext("No player has opened their PDA yet.");
  if (!reach.outOfReach) return fill(gettext("Phones out of reach: 0 of %(count)s."), reach);
  const text = gettext(
    "Phones out of reach: %(outOfReach)s of %(count)s. They will not hear of this until they are back.",
  );
  return fill(text, reach);
}

/** A line for a dialog, which never waits for it. It keeps itself up to date while the dialog is open. */
export function reachLine() {
  const line = h(
    "p",
    { id: "phones-out-of-reach", role: "status" },
    gettext("Counting the phones that are out of reach…"),
  );
  // The buttons below must not move under a finger when the answer comes.
  line.style.cssText = "min-height: 4.5em; font-weight: 600";
  async function count() {
    const text = describe(await read("phones"));
    if (line.textContent !== text) line.textContent = text;
    setTimeout(() => line.closest("dialog[open]") && count(), COUNT_EVERY_MS);
  }
  count();
  return line;
}
