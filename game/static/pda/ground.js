// Whether the player stands where they should not.
import { fill } from "../world/dom.js";
import { state } from "./state.js";

/**
 * By the even-odd rule over all rings, which takes care of holes.
 * @param {import("../world/field-map.js").Area} area
 * @param {import("./types").Fix} fix
 */
function contains({ geometry }, { latitude, longitude }) {
  const rings = geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat();
  const east = (/** @type {number[]} */ corner) => ((corner[0] - longitude + 540) % 360) - 180;
  let inside = false;
  for (const ring of rings) {
    ring.forEach((to, index) => {
      const from = ring.at(index - 1) ?? to;
      if (from[1] > latitude === to[1] > latitude) return;
      if (east(from) + ((latitude - from[1]) / (to[1] - from[1])) * (east(to) - east(from)) > 0)
        inside = !inside;
    });
  }
  return inside;
}

export function groundWarning() {
  const { fix, game } = state;
  if (!fix || !game) return null;
  const noGo = game.map.areas.find((area) => area.kind === "no-go" && contains(area, fix));
  if (noGo?.name)
    return fill(gettext("You are in a no-go area: %(name)s. Leave it now."), { name: noGo.name });
  if (noGo) return gettext("You are in a no-go area. Leave it now.");
  const boundaries = game.map.areas.filter((area) => area.kind === "boundary");
  const outside = boundaries.length && !boundaries.some((area) => contains(area, fix));
  return outside ? gettext("You are outside the field. Go back.") : null;
}
