// The actor's page: the code of the present life, or a countdown to the next.
import { clockText } from "../world/clock.js";
import { byId, fill } from "../world/dom.js";
import { fetchJson } from "../world/http.js";
import { showEmergency } from "./actor-cease-fire.js";
import { showMessages } from "./actor-messages.js";

const POLL_MS = 2000;

/**
 * @typedef {object} Life
 * @property {string | null} code
 * @property {string | null} qr
 * @property {number | null} secondsLeft
 * @property {boolean} outsidePhase
 * @property {boolean} paused
 * @property {import("../world/cease-fire.js").Emergency | null} emergency
 * @property {boolean} ended
 * @property {number} kills
 * @property {{emissionAt?: string | null}} game
 * @property {string} now
 * @property {import("../world/gm-messages.js").GmMessage[]} messages
 */

/** @type {Life | null} */
let life = null;
let [heardAt, offline] = [0, false];

function status() {
  if (!life) return gettext("Connecting");
  if (life.ended) return gettext("The game is over.");
  if (life.paused) return gettext("The game is paused.");
  if (life.outsidePhase) return gettext("Your role belongs to a phase that is not running.");
  if (life.code) return gettext("You are alive. Show this to whoever defeats you.");
  if (life.secondsLeft === null) return gettext("A game master has switched this role off.");
  return gettext("You are down. Your next life begins in");
}

/** @param {Life} life @param {number} elapsed seconds since it was heard */
function warning({ game, now, paused, ended }, elapsed) {
  if (!game.emissionAt || paused || ended) return "";
  const seconds = (Date.parse(game.emissionAt) - Date.parse(now)) / 1000 - elapsed;
  return `${gettext("An emission is coming!")} ${clockText(seconds)}`;
}

function render() {
  const text = offline ? `${status()} ${gettext("(No signal: this may be out of date.)")}` : status();
  if (byId("status").textContent !== text) byId("status").textContent = text;
  if (!life) return;
  const elapsed = life.paused || life.ended ? 0 : (Date.now() - heardAt) / 1000;
  byId("warning").textContent = warning(life, elapsed);
  byId("warning").hidden = !byId("warning").textContent;
  byId("code").hidden = life.ended;
  byId("code").textContent =
    life.code ?? (life.secondsLeft === null ? "" : clockText(life.secondsLeft - elapsed));
  byId("qr").hidden = !life.qr || life.ended;
  if (life.qr && byId("qr").getAttribute("src") !== life.qr) byId("qr").setAttribute("src", life.qr);
  byId("kills").textContent = fill(gettext("Times defeated: %(kills)s"), { kills: life.kills });
}

async function poll() {
  const reply = await fetchJson("life", { timeout: 4 * POLL_MS });
  if (reply?.status === 404) location.reload();
  if (reply?.ok) [life, heardAt] = [reply.body, Date.now()];
  offline = !reply?.ok;
  render();
  if (life) {
    showEmergency(life.emergency);
    showMessages(life.messages, life.emergency);
  }
  setTimeout(poll, POLL_MS);
}

setInterval(render, 500);
poll();
