// A knob that must be dragged along its whole track, which cloth in a pocket does not do.
import { h } from "../../world/dom.js";

const FAR_ENOUGH = 0.9;
const MOST_STRAY_PIXELS = 60;

/** @param {string} label @param {() => void} onSlid */
export function slider(label, onSlid) {
  const knob = h("button", { type: "button", "aria-label": label }, "→");
  const track = h("div", { class: "slider" }, h("span", { "aria-hidden": "true" }, label), knob);
  /** @type {PointerEvent | null} */
  let start = null;

  /** @param {PointerEvent} event @returns {number} from 0 to 1 */
  function follow(event) {
    if (start && Math.abs(event.clientY - start.clientY) > MOST_STRAY_PIXELS) letGo();
    if (!start) return 0;
    const length = track.clientWidth - knob.offsetWidth;
    const pixels = Math.min(Math.max(event.clientX - start.clientX, 0), length);
    knob.style.transform = `translateX(${pixels}px)`;
    return pixels / length;
  }

  function letGo() {
    start = null;
    knob.style.transform = "";
  }

  // A second point of contact is a leg or a palm.
  addEventListener("pointerdown", (event) => event.isPrimary || letGo(), { capture: true });
  knob.onpointerdown = (event) => {
    if (!event.isPrimary) return;
    start = event;
    knob.setPointerCapture(event.pointerId);
  };
  knob.onpointermove = follow;
  knob.onpointercancel = letGo;
  knob.onpointerup = (event) => {
    const isThere = follow(event) >= FAR_ENOUGH;
    letGo();
    if (isThere) onSlid();
  };
  // A keyboard or a screen reader cannot drag. Their clicks count no presses.
  knob.onclick = (event) => event.detail || onSlid();
  return track;
}
