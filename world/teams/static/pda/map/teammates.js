// The player's teammates on the map, fading as their positions age.
import { fill, h } from "../../world/dom.js";
import { latLng } from "../position/distances.js";
import { onMap, onMessage } from "../registry.js";
import { state, update, watch } from "../state.js";

/** @typedef {{id: string, name: string, latitude: number, longitude: number, seenAt: number}} Teammate */

const FADED_AFTER_MINUTES = 5;
const NAMES_FROM_ZOOM = 16;

/** @param {number} seconds */
const ago = (seconds) => Date.now() - seconds * 1000;

/** @param {any[]} sent @returns {Teammate[]} */
export const timed = (sent = []) => sent.map((one) => ({ ...one, seenAt: ago(one.ageSeconds) }));

/** The whole team is sent the same, so it also tells of this player. @param {any} message */
function applyDifference({ moved = {}, gone = [], new: added }) {
  /** @type {Teammate[]} */
  const known = state.teammates.map((/** @type {Teammate} */ one) => ({ ...one }));
  for (const [start, [north, east, age]] of Object.entries(moved)) {
    const one = known.find(({ id }) => id.startsWith(start));
    if (!one) continue;
    one.latitude += north / 1e6;
    one.longitude += east / 1e6;
    one.seenAt = ago(age);
  }
  const others = timed(added).filter(({ id }) => id !== state.player?.id);
  update({ teammates: [...known.filter(({ id }) => !gone.includes(id)), ...others] });
}

/** @param {L.Map} map */
function draw(map) {
  /** @type {Map<string, {pin: L.Marker, label: HTMLElement}>} */
  const drawn = new Map();
  /** @param {Teammate} one */
  function add(one) {
    const label = h("span");
    const icon = L.divIcon({ className: "teammate", iconSize: [14, 14], html: label });
    const pin = L.marker(latLng(one), { icon, interactive: false, keyboard: false, zIndexOffset: -1000 });
    drawn.set(one.id, { pin: pin.addTo(map), label });
    return { pin, label };
  }
  function redraw() {
    const left = new Map(drawn);
    for (const one of state.teammates) {
      const { pin, label } = drawn.get(one.id) ?? add(one);
      const minutes = (Date.now() - one.seenAt) / 60_000;
      const age = fill(gettext("%(minutes)s min"), { minutes: Math.floor(minutes) });
      label.textContent = minutes < 1 ? one.name : `${age} · ${one.name}`;
      pin.setLatLng(latLng(one)).setOpacity(1 - 0.5 * Math.min(minutes / FADED_AFTER_MINUTES, 1));
      const isWounded = state.player?.woundedTeammates?.some(({ id }) => id === one.id);
      pin.getElement()?.toggleAttribute("data-wounded", Boolean(isWounded));
      left.delete(one.id);
    }
    for (const [id, { pin }] of left) {
      pin.remove();
      drawn.delete(id);
    }
  }
  watch(["teammates", "player"], redraw);
  setInterval(redraw, 10_000);
  map.on("zoomend", () => map.getContainer().toggleAttribute("data-far", map.getZoom() < NAMES_FROM_ZOOM));
}

export function startTeammates() {
  onMessage("teammates", applyDifference);
  onMap(draw);
}
