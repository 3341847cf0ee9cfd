// What an item does for its bearer, in the bag and at a trader's.
import { fill } from "../world/dom.js";

/** @param {import("./types").Gear} item @returns {string[]} */
export function gearFacts({ protects = {}, detectorMeters, showsAnomaliesMeters }) {
  const facts = Object.entries(protects).map(([type, percent]) =>
    fill(gettext("protects against %(type)s by %(share)s"), { type, share: `${percent}%` }),
  );
  if (detectorMeters)
    facts.push(fill(gettext("widens detection by %(meters)s m"), { meters: detectorMeters }));
  if (showsAnomaliesMeters)
    facts.push(fill(gettext("shows hidden anomalies within %(meters)s m"), { meters: showsAnomaliesMeters }));
  return facts;
}
