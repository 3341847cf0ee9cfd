// A tap that opens a dialog or scrolls the page puts something else under the finger.

const WITHIN_MS = 800;
const WITHIN_PIXELS = 30;

/** @type {MouseEvent | null} */
let last = null;
/** @type {MouseEvent | null} */
let guarded = null;

/** Called while a tap is handled: a second one on the same spot then does nothing. */
export function ignoreSecondTap() {
  guarded = last;
}

/** @param {MouseEvent} event */
function isSecondTap({ timeStamp, clientX, clientY, detail }) {
  // A click that comes from the keyboard has no `detail`, and no place.
  if (!guarded || !detail || timeStamp - guarded.timeStamp > WITHIN_MS) return false;
  return Math.hypot(clientX - guarded.clientX, clientY - guarded.clientY) < WITHIN_PIXELS;
}

for (const type of /** @type {const} */ (["mousedown", "click", "dblclick"])) {
  addEventListener(
    type,
    (event) => {
      if (isSecondTap(event)) {
        event.preventDefault();
        event.stopPropagation();
      } else if (type === "click") last = event;
    },
    true,
  );
}
