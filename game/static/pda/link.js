// Keeps the PDA in touch: by socket when one opens, else by polling. Every new socket starts with a snapshot.
import { NO_ANSWER, playerId, request } from "./api.js";
import { applyMessage, applySnapshot } from "./messages.js";
import { state, update } from "./state.js";

// The server pings every 10 s.
const SILENCE_MS = 25_000;
const CONNECT_MS = 10_000;
const POLL_MS = 5000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 15_000];

/** @type {WebSocket | null} */
let socket = null;
let failures = 0;
let watchdog = 0;
let retry = 0;
let polling = false;
/** @type {() => import("./types").Fix | null} */
let currentFix = () => null;

function connect() {
  hangUp();
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  socket = new WebSocket(`${scheme}://${location.host}/ws/pda/?player=${playerId}`);
  socket.onopen = sendFix;
  socket.onclose = lost;
  socket.onmessage = (event) => {
    expectWithin(SILENCE_MS);
    failures = 0;
    update({ link: "live" });
    for (const message of JSON.parse(event.data)) {
      if (message.type === "ping") send({ type: "pong" });
      else applyMessage(message);
    }
  };
  expectWithin(CONNECT_MS);
}

function hangUp() {
  clearTimeout(retry);
  clearTimeout(watchdog);
  if (!socket) return;
  socket.onopen = socket.onclose = socket.onmessage = null;
  socket.close();
  socket = null;
}

function lost() {
  hangUp();
  if (state.link === "live") update({ link: "connecting" });
  // With jitter, so that a field full of phones does not come back in step.
  const wait = Math.min(FIRST_RETRY_MS * 2 ** failures++, LAST_RETRY_MS);
  retry = setTimeout(connect, wait * (0.5 + Math.random() / 2));
  if (failures === 1) poll();
}

/** @param {number} milliseconds */
function expectWithin(milliseconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(lost, milliseconds);
}

/** @param {object} message */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

const isLive = () => state.link === "live";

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
    if (state.link === "offline") connect();
    update({ link: "polling" });
  } else if (answer.code === NO_ANSWER) update({ link: "offline" });
}

export function sendFix() {
  const fix = currentFix();
  if (fix) send({ type: "location", ...fix });
}

/** @param {typeof currentFix} fixSource */
export function startLink(fixSource) {
  currentFix = fixSource;
  connect();
  setInterval(poll, POLL_MS);
  addEventListener("online", connect);
  addEventListener("offline", lost);
  // A socket that slept may look open and be dead.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
}
