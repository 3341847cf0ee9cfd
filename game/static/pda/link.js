// Keeps the PDA in touch: by socket when one opens, else by polling.
import { LiveSocket } from "../world/live-socket.js";
import { NO_ANSWER, playerId, request } from "./api.js";
import { applyMessage, applySnapshot } from "./messages.js";
import { currentFix } from "./position.js";
import { state, update } from "./state.js";

// Each poll is a whole snapshot, so it is rare; fixes and actions also poll.
const POLL_MS = 8000;

let polling = false;

const isLive = () => state.link === "live";

const socket = new LiveSocket(`/ws/pda/?player=${playerId}`, {
  onOpen() {
    sayIfHidden();
    sendFix();
  },
  onMessage(message) {
    update({ link: "live", heardAt: Date.now() });
    applyMessage(message);
  },
  onLost() {
    if (isLive()) update({ link: "connecting" });
    if (socket.failures === 1) poll();
  },
});

/** Reads the whole state, unless a socket is keeping it true. */
export async function poll() {
  if (isLive() || polling) return;
  polling = true;
  const fix = currentFix();
  const answer = await (fix ? request("location", fix) : request("me"));
  polling = false;
  if (isLive()) return;
  if (answer.ok) {
    applySnapshot(answer.body);
    if (state.link === "offline") socket.connect();
    update({ link: "polling", heardAt: Date.now() });
  } else if (answer.code === NO_ANSWER) update({ link: "offline" });
}

export function sendFix() {
  const fix = currentFix();
  if (fix) socket.send({ type: "location", ...fix });
}

/** So that the server pushes instead. Showing the page opens a new socket, which counts as seen. */
function sayIfHidden() {
  if (document.hidden) socket.send({ type: "visibility", hidden: true });
}

export function startLink() {
  // At once: a phone may freeze the page as soon as this event is over.
  document.addEventListener("visibilitychange", sayIfHidden);
  socket.connect();
  setInterval(poll, POLL_MS);
}
