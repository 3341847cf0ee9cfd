// The actor's page: the code of the present life, or a countdown to the next.
import { clockText } from "../world/clock.js";
import { byId, fill, timeoutSignal } from "../world/dom.js";

const POLL_MS = 2000;

/** @type {{code: string | null, qr: string | null, secondsLeft: number | null, paused: boolean, kills: number} | null} */
let life = null;
let [heardAt, offline] = [0, false];

function status() {
  if (!life) return gettext("Connecting");
  if (life.paused) return gettext("The game is paused.");
  if (life.code) return gettext("You are alive. Show this to whoever defeats you.");
  if (life.secondsLeft === null) return gettext("A game master has switched this role off.");
  return gettext("You are down. Your next life begins in");
}

function render() {
  const text = offline ? `${status()} ${gettext("(No signal: this may be out of date.)")}` : status();
  if (byId("status").textContent !== text) byId("status").textContent = text;
  if (!life) return;
  const elapsed = life.paused ? 0 : (Date.now() - heardAt) / 1000;
  byId("code").textContent =
    life.code ?? (life.secondsLeft === null ? "" : clockText(life.secondsLeft - elapsed));
  byId("qr").hidden = !life.qr;
  if (life.qr && byId("qr").getAttribute("src") !== life.qr) byId("qr").setAttribute("src", life.qr);
  byId("kills").textContent = fill(gettext("Times defeated: %(kills)s"), { kills: life.kills });
}

async function poll() {
  try {
    const response = await fetch("life", { signal: timeoutSignal(4 * POLL_MS) });
    if (response.status === 404) location.reload();
    [life, heardAt, offline] = [await response.json(), Date.now(), false];
  } catch {
    offline = true;
  }
  render();
  setTimeout(poll, POLL_MS);
}

setInterval(render, 500);
poll();
