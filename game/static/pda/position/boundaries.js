// Whether the player stands where they should not.
import { fill } from "../../world/dom.js";
import { hasLeft, offset } from "./belief.js";
import { currentTrack, isCoarse } from "./gps.js";
import { state } from "../state.js";

/** @typedef {import("../../world/field-map.js").Area} Area */

/** @type {Map<string, boolean>} whether the player counts as inside, by fence */
const isWithin = new Map();

/**
 * 0 inside, by the even-odd rule over all rings, which takes care of holes.
 * @param {Pick<Area, "geometry">} area
 * @param {import("./belief.js").Place} place
 */
export function metersOutside({ geometry }, place) {
  const rings = geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat();
  let [inside, nearest] = [false, Infinity];
  for (const ring of rings) {
    const corners = ring.map(([longitude, latitude]) => offset(place, { latitude, longitude }));
    corners.forEach(([x, y], index) => {
      const [toX, toY] = corners[(index + 1) % corners.length];
      const [east, north] = [toX - x, toY - y];
      if (y > 0 !== toY > 0 && x - (y / north) * east > 0) inside = !inside;
      const along = Math.min(Math.max(-(x * east + y * north) / (east ** 2 + north ** 2 || 1), 0), 1);
      nearest = Math.min(nearest, Math.hypot(x + along * east, y + along * north));
    });
  }
  return inside ? 0 : nearest;
}

/**
 * Entering counts at once. Leaving takes a margin and a moment, so a warning does not flicker on an edge.
 * @param {Area[]} areas that make one fence
 * @param {import("../types").Fix} fix
 */
function isInside(areas, fix) {
  const outside = (/** @type {import("./belief.js").Place} */ place) =>
    Math.min(...areas.map((area) => metersOutside(area, place)));
  const [key, track] = [areas.map((area) => area.id).join(), currentTrack()];
  const inside = outside(fix) === 0 || Boolean(isWithin.get(key) && track && !hasLeft(track, outside));
  isWithin.set(key, inside);
  return inside;
}

export function groundWarning() {
  const { fix, game } = state;
  if (!fix || !game || isCoarse()) return null;
  const boundaries = game.map.areas.filter((area) => area.kind === "boundary");
  const outside = boundaries.length && !isInside(boundaries, fix);
  const [noGo] = game.map.areas.filter((area) => area.kind === "no-go" && isInside([area], fix));
  if (noGo?.name)
    return fill(gettext("You are in a no-go area: %(name)s. Leave it now."), { name: noGo.name });
  if (noGo) return gettext("You are in a no-go area. Leave it now.");
  return outside ? gettext("You are outside the field. Go back.") : null;
}
