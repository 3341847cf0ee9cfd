// Capturing by a point's sign. The server hears every few seconds that the button is still held.
import {
  addScannable,
  ask,
  askForCode,
  h,
  isLinked,
  onScan,
  photoOf,
  poll,
  send,
  showRefusal,
  stamp,
  whyNot,
} from "../pda/toolkit.js";
import { knownPoints, statusText } from "./points.js";

const [REPEAT_MS, TIMEOUT_MS] = [2500, 5000];
// A photo that has waited for longer says nothing of where the player is.
const OLDEST_PHOTO_MS = 60_000;

const needsSignal = () => gettext("Captures need signal.");

/** @param {string} code */
async function offerHold(code) {
  const obstacle = whyNot({ canWait: true });
  if (obstacle || !isLinked()) return showRefusal(obstacle?.text ?? needsSignal());
  const line = h("p", { role: "status" });
  const button = h(
    "button",
    { type: "button", id: "hold-point", class: "button" },
    gettext("Hold to capture"),
  );
  let [isHeld, isCounted, isAsking, askedAt, pointId, problem] = [false, false, false, 0, "", ""];

  /** One request at a time, so that a release never overtakes its hold. */
  async function tell() {
    isHeld = isHeld && button.isConnected && !document.hidden;
    if (isAsking || (isHeld ? isCounted && performance.now() - askedAt < REPEAT_MS : !isCounted)) return;
    [isAsking, isCounted, askedAt] = [true, isHeld, performance.now()];
    const route = isHeld ? "control-points/hold" : "control-points/release";
    const answer = await send(route, { code }, undefined, TIMEOUT_MS);
    isAsking = false;
    problem = answer ? (answer.ok ? "" : answer.message) : needsSignal();
    if (answer?.ok) pointId = answer.body.id ?? pointId;
    else if (answer) isHeld = isCounted = false;
    poll();
  }

  function step() {
    tell();
    const point = knownPoints().find(({ id }) => id === pointId);
    const hint = gettext("You count as standing in the point while you hold the button.");
    const text = problem || (point && isHeld ? `${point.name}: ${statusText(point)}` : hint);
    if (line.textContent !== text) line.textContent = text;
    button.classList.toggle("primary", isHeld && !problem);
    button.toggleAttribute("data-busy", isHeld);
  }

  /** @param {boolean} held @param {string[]} events */
  const listen = (held, ...events) =>
    events.forEach((name) =>
      button.addEventListener(name, (event) => {
        if (event instanceof KeyboardEvent && ![" ", "Enter"].includes(event.key)) return;
        isHeld = held;
        step();
      }),
    );
  listen(true, "pointerdown", "keydown");
  listen(false, "pointerup", "pointercancel", "pointerleave", "keyup", "blur");
  button.addEventListener("contextmenu", (event) => event.preventDefault());

  const timer = setInterval(step, 250);
  const closed = ask({ title: gettext("Control point"), content: [button, line] });
  step();
  await closed;
  clearInterval(timer);
  isHeld = false;
  tell();
}

async function typeCode() {
  const title = gettext("Type a control point's code");
  const code = await askForCode(title, gettext("It is printed under the QR code."));
  if (code) await offerHold(code);
}

onScan("point", (code, scanned) => {
  const photo = photoOf(scanned);
  if (photo && stamp().at - photo.stamp.at > OLDEST_PHOTO_MS) showRefusal(needsSignal());
  // Not awaited, or the photos behind this one would wait for the dialog.
  else offerHold(code);
});
addScannable({
  isInGame: () => knownPoints().length,
  typing: { label: gettext("Type a control point's code"), start: typeCode },
});
