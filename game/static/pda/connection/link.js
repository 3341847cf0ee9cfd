// Keeps the PDA in touch: by socket when one opens, else by polling.
import { CAN_UNZIP, LiveSocket } from "../../world/live-socket.js";
import { currentFix } from "../position/gps.js";
import { playerId, state, update, watch } from "../state.js";
import { NO_ANSWER, request, send } from "./api.js";
import { holdLive } from "./held-markers.js";
import { applyMessage } from "./server-messages.js";

// Fixes and actions also poll.
const POLL_MS = 8000;
// The server counts a phone as in reach for a minute. A socket's pongs do that too.
const REPORT_MS = 20_000;

let polling = false;
// What was asked for in an earlier round is too old.
let round = 0;
/** @type {import("./held-markers.js").Held | undefined} */
let greetedWith;
/** @type {import("../types").Box | null} */
let box = null;
/** @type {import("../types").Box | null} */
let toldBox = null;

const isLive = () => state.link === "live";

const socket = new LiveSocket(`/ws/pda/?player=${playerId}&hello=1`, {
  onOpen() {
    [greetedWith, toldBox] = [holdLive(), box];
    socket.send({ type: "hello", cursor: greetedWith.cursor, view: box, gzip: CAN_UNZIP });
    sayIfHidden();
    sendFix();
  },
  onMessage(message) {
    update({ link: "live", heardAt: Date.now() });
    applyMessage(message, greetedWith);
    // A new socket may replace a live one, and knows nothing of the battery.
    if (message.type === "snapshot") reportPhone();
  },
  onLost() {
    if (isLive()) update({ link: "connecting" });
    if (socket.failures === 1) poll();
  },
});

/** Reads what has changed, unless a socket is keeping it true. */
export async function poll() {
  if (isLive() || polling) return;
  polling = true;
  const [held, view, askedIn] = [holdLive(), box, round];
  const answer = await request("sync", { fix: currentFix(), cursor: held.cursor, view });
  polling = false;
  if (isLive()) return;
  if (askedIn !== round) return void poll();
  if (answer.ok) {
    applyMessage({ ...answer.body, type: "snapshot" }, held);
    if (state.link === "offline") socket.connect();
    update({ link: "polling", heardAt: Date.now() });
    if (view !== box && state.view?.cells) poll();
  } else if (answer.code === NO_ANSWER) update({ link: "offline" });
}

/** Drops all that is on its way, so that whatever comes next was read after this moment. */
export function hearAnew() {
  round++;
  socket.connect();
  poll();
}

/** @param {import("../types").Box | null} shown what the map shows */
export function lookAt(shown) {
  if (JSON.stringify(shown) === JSON.stringify(box)) return;
  box = shown;
  sendView();
  if (state.link === "polling" && state.view?.cells) poll();
}

/** A small field is sent whole, wherever the player looks. */
function sendView() {
  if (!isLive() || !state.view?.cells || toldBox === box) return;
  toldBox = box;
  socket.send({ type: "view", view: box });
}

export function sendFix() {
  const fix = currentFix();
  if (fix) socket.send({ type: "location", ...fix });
}

/** That this phone is in reach, and its battery. */
function reportPhone() {
  const report = { batteryPercent: state.battery?.percent, charging: state.battery?.charging };
  if (isLive()) socket.send({ type: "phone", ...report });
  else if (state.link === "polling") send("phone", report);
}

/** So that the server pushes instead. Showing the page opens a new socket, which counts as seen. */
function sayIfHidden() {
  if (document.hidden) socket.send({ type: "visibility", hidden: true });
}

export function startLink() {
  // At once: a phone may freeze the page as soon as this event is over.
  document.addEventListener("visibilitychange", sayIfHidden);
  watch(["view", "link"], sendView);
  watch(["battery"], reportPhone);
  watch(["link"], () => isLive() || reportPhone());
  setInterval(() => isLive() || reportPhone(), REPORT_MS);
  socket.connect();
  setInterval(poll, POLL_MS);
}
