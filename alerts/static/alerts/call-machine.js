// What the phone knows of its call for help, and so what the screen may say. Pure: no clock, storage or network.
//
// An answer proves only that the words arrived, since it may be a replay from long ago. How the call stands is
// taken only from a report that was asked for after that answer. `round` tells the link when to ask anew.

/**
 * @typedef {{id: string, state: string, text: string, withdrawn: boolean, unseen?: boolean}} Report
 * @typedef {{cancel: boolean, text: string}} Wish
 *
 * @typedef {object} Call
 * @property {Wish | null} wish the last thing that the player asked for
 * @property {"waiting" | "arrived" | "refused" | null} delivery of that wish
 * @property {Report | null | undefined} report undefined: none since the wish arrived
 * @property {boolean} isFresh the link has held since the report
 * @property {boolean} isNews the player has yet to see how the call ended
 * @property {number} round
 *
 * @typedef {{type: "outbox", last: Wish | null, wasRefused?: boolean} | {type: "report", report: Report | null}
 *   | {type: "lost"} | {type: "dismissed"}} CallEvent a reload counts as "lost"
 *
 * @typedef {"none" | "unsent" | "uncancelled" | "refused" | "arrived" | "open" | "unseen" | "taken" | "was taken"
 *   | "cancelled" | "closed"} Status
 */

/** @type {Call} */
export const NO_CALL = { wish: null, delivery: null, report: null, isFresh: false, isNews: false, round: 0 };

/** @param {Report | null | undefined} report */
const isOpen = (report) => report?.state === "open" || report?.state === "taken";

/** @param {Call} call @param {CallEvent} event @returns {Call} */
export function step(call, event) {
  switch (event.type) {
    case "outbox":
      if (event.last) return { ...call, wish: event.last, delivery: "waiting", isNews: true };
      if (call.delivery !== "waiting") return call;
      if (event.wasRefused) return { ...call, delivery: "refused" };
      return { ...call, delivery: "arrived", report: undefined, isFresh: false, round: call.round + 1 };
    case "report": {
      const { report } = event;
      // A call that is open though a cancellation arrived is not the one that was cancelled.
      const isOutdated = call.delivery === "arrived" && call.wish?.cancel && isOpen(report);
      const forgotten = isOutdated ? { wish: null, delivery: null } : {};
      return { ...call, ...forgotten, report, isFresh: true, isNews: call.isNews || isOpen(report) };
    }
    case "lost":
      return { ...call, isFresh: false };
    case "dismissed":
      return isActive(call) ? call : { ...call, wish: null, delivery: null, isNews: false };
  }
}

/** @param {Call} call @returns {Status} */
export function statusOf({ wish, delivery, report, isFresh, isNews }) {
  if (delivery === "waiting") return wish?.cancel ? "uncancelled" : "unsent";
  if (delivery === "refused") return "refused";
  if (wish?.cancel) return "cancelled";
  if (wish && report === undefined) return "arrived";
  if (report?.state === "open") return "open";
  if (report?.state === "taken") {
    if (report.unseen) return "unseen";
    return isFresh ? "taken" : "was taken";
  }
  if (!isNews) return "none";
  return report?.withdrawn ? "cancelled" : "closed";
}

/** Whether help is being asked for, or that has yet to be undone. @param {Call} call */
export const isActive = (call) => !["none", "refused", "cancelled", "closed"].includes(statusOf(call));

/**
 * After the server went back to a backup: the words of a call that the player counts on and that it lacks.
 * @param {Call} call @param {Report | null} report the server's first since then @returns {string | null}
 */
export function lostWords(call, report) {
  if (call.delivery === "waiting" || !isActive(call)) return null;
  const words = call.report?.text ?? call.wish?.text ?? "";
  const isSame = call.report ? report?.id === call.report.id : isOpen(report);
  return isSame && (!words || report?.text === words) ? null : words;
}

/** Whether, for all that the phone knows, the server has an open call. @param {Call} call */
export const hasArrived = (call) => statusOf(call) === "arrived" || isOpen(call.report);
