// What the player must know before the PDA goes away: they are warned, and the sign-in page repeats it.
import { ask } from "../../world/dialog.js";
import { h } from "../../world/dom.js";
import { isSigningOut } from "../connection/api.js";
import { playerId, state, update } from "../state.js";

/**
 * @typedef {object} Unfinished already translated
 * @property {string} title
 * @property {string} ifLeaving
 * @property {string[]} ifSignedOut
 * @property {{label: string, href: string}[]} links
 */

// Some browsers take a tap on a phone number for leaving the page.
const LEAVE_MS = 1000;
const STORE = `unfinished of ${playerId}`;

let mayLeaveUntil = 0;

const allowLeaving = () => void (mayLeaveUntil = performance.now() + LEAVE_MS);

/** @param {Unfinished | null} unfinished */
export function setUnfinished(unfinished) {
  update({ unfinished });
  try {
    if (unfinished) localStorage.setItem(STORE, JSON.stringify(unfinished));
    else localStorage.removeItem(STORE);
  } catch {
    // The storage is full, which a banner says.
  }
}

/** iPhones show no warning of their own, so Back asks in the page. */
export async function mayLeave() {
  if (!state.unfinished) return true;
  const { title, ifLeaving } = state.unfinished;
  const content = [h("p", {}, ifLeaving)];
  const agreed = await ask({ title, content, agree: gettext("Leave anyway"), style: "danger" });
  if (agreed) allowLeaving();
  return agreed;
}

export function startLeaving() {
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest('a[href^="tel:"], a[href^="sms:"]')) allowLeaving();
  });
  addEventListener("beforeunload", (event) => {
    if (!state.unfinished || isSigningOut() || performance.now() < mayLeaveUntil) return;
    event.preventDefault();
    event.returnValue = state.unfinished.title;
  });
}
