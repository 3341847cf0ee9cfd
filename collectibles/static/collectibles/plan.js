// A room's plan, in the admin and on the PDA.
import { h } from "../world/dom.js";

/** @typedef {{width: number, height: number, picture: string | null, pictureSize: number[] | null}} Plan */

/** @param {Plan} plan */
export function planElement(plan) {
  const element = h("div", { class: "plan" });
  element.style.aspectRatio = `${plan.width} / ${plan.height}`;
  if (plan.picture && plan.pictureSize) {
    const picture = element.appendChild(h("img", { src: plan.picture, alt: "" }));
    picture.style.width = `${(100 * plan.pictureSize[0]) / plan.width}%`;
  }
  return element;
}

/** @param {HTMLElement} element @param {Plan} plan @param {{x: number, y: number}} spot */
export function placeAt(element, plan, { x, y }) {
  element.style.left = `${(100 * x) / plan.width}%`;
  element.style.top = `${(100 * y) / plan.height}%`;
  return element;
}

/**
 * Moves spots that would cover each other to the nearest free place, so that each can be tapped.
 * @param {{x: number, y: number}[]} spots
 * @param {Plan} plan
 * @param {number} gap in the plan's units
 */
export function spreadOut(spots, plan, gap) {
  /** @type {{x: number, y: number}[]} */
  const placed = [];
  for (const spot of spots) {
    const tries = Array.from({ length: 25 }, (_, index) => {
      const [ring, angle] = [Math.ceil(index / 8), ((index - 1) * Math.PI) / 4];
      return { x: spot.x + ring * gap * Math.cos(angle), y: spot.y + ring * gap * Math.sin(angle) };
    });
    const free = tries.find(
      ({ x, y }) =>
        Math.min(x, y, plan.width - x, plan.height - y) >= 0 &&
        placed.every((other) => Math.hypot(other.x - x, other.y - y) >= gap * 0.99),
    );
    placed.push(free ?? spot);
  }
  return placed;
}
