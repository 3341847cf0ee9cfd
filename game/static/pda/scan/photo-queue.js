// Photos that only the server can read. They wait through reloads, and are read oldest first.
import { byId, fill, h } from "../../world/dom.js";
import { newKey } from "../../world/http.js";
import { secondsSince } from "../clock/steady-clock.js";
import { SERVER_FAULT, fetchApi, isFault, sendQueued } from "../connection/api.js";
import { poll } from "../connection/link.js";
import { isLinked } from "../obstacles.js";
import { addQueue, flush, holdsOlder } from "../outbox.js";
import { MOST_FAULTS, setAsideText } from "../outbox/faults.js";
import { addOutcome } from "../outbox/outcomes.js";
import { addBanner } from "../registry.js";
import { meaningOf, useScan } from "../scan-codes.js";
import { showLoss, showNews, showNotice } from "../screen/notices.js";
import { playerId, watch } from "../state.js";
import { forgetPhoto, storePhoto, storedPhoto } from "./photo-store.js";

/** @typedef {import("../scan-codes.js").Photo} Photo */

// Like the outbox, it outlasts a sign-out.
const STORE = `photos of ${playerId}`;
const RETRY_MS = 5000;
const SET_ASIDE_MS = 60_000;
const TIMEOUT_MS = 60_000;
// These say nothing of the code itself.
const PASSING_STATUSES = [401, 403, 408, 429];
const [NO_ANSWER, NOT_YET] = [Symbol(), Symbol()];

const list = h("section", { id: "waiting-photos", class: "card", hidden: true });
let isReading = false;
/** @type {Map<string, number>} Until when a photo is set aside, by its id. */
const setAside = new Map();

export const foreignCode = () => gettext("This QR code is not one that the PDA can use.");

/** Read anew each time, since another tab may have changed it. @returns {Photo[]} */
const waitingPhotos = () => JSON.parse(localStorage.getItem(STORE) ?? "[]");

/** @param {Photo} photo */
const nameOf = ({ stamp }) =>
  fill(gettext("Photo taken at %(time)s"), {
    time: new Date(stamp.at).toLocaleTimeString(document.documentElement.lang, { timeStyle: "medium" }),
  });

/** @param {Photo} photo */
const isSetAside = ({ id }) => performance.now() < (setAside.get(id) ?? 0);

/** One that has a reason to wait holds nothing up. */
const oldestAt = () => waitingPhotos().find((photo) => !photo.reason)?.stamp.at ?? Infinity;

function countText() {
  const count = waitingPhotos().length;
  return count ? `${gettext("Photos that wait")}: ${count}` : null;
}

/** @type {import("../outbox.js").Queue} */
const queue = { holdsOlder: (at) => oldestAt() < at, waiting: countText, oldestAt };

/** @param {Photo[]} photos */
function setWaiting(photos) {
  if (photos.length) localStorage.setItem(STORE, JSON.stringify(photos));
  else localStorage.removeItem(STORE);
  list.hidden = !photos.length;
  list.replaceChildren(
    h("h3", {}, gettext("Photos that wait")),
    ...photos.map((photo) => h("p", {}, [nameOf(photo), photo.reason].filter(Boolean).join("\n"))),
  );
  flush();
}

/** @param {Photo} photo @param {Partial<Photo>} fields */
const amend = ({ id }, fields) =>
  setWaiting(waitingPhotos().map((one) => (one.id === id ? { ...one, ...fields } : one)));

/** @param {Photo} photo */
function countFault(photo) {
  const faults = (photo.faults ?? 0) + 1;
  if (faults < MOST_FAULTS) return amend(photo, { faults });
  setAside.set(photo.id, performance.now() + SET_ASIDE_MS);
  amend(photo, { faults, reason: setAsideText() });
  if (faults === MOST_FAULTS) showLoss(`${nameOf(photo)}\n${setAsideText()}`);
}

/** @param {Photo} photo @param {boolean} ok @param {string} text */
function tell(photo, ok, text) {
  addOutcome({ key: photo.id, label: nameOf(photo), ok, text });
  if (ok) showNews(text);
  else showLoss(`${nameOf(photo)}\n${text}`);
}

/** @param {Photo} photo @param {string} jpeg @returns {Promise<string[] | null>} null to try again later */
async function textsFromServer(photo, jpeg) {
  const reply = await fetchApi("scan", { body: { photo: jpeg }, timeout: TIMEOUT_MS });
  if (!reply) return null;
  if (reply.ok) return reply.body.texts ?? null;
  if (isFault(reply.status)) countFault(photo);
  return [413, 422].includes(reply.status) ? [] : null;
}

/**
 * Sends what a photo's code asks for, as of when it was taken. An `onScan` handler must return the result.
 * @param {Photo} photo
 * @param {{route: string, body: object, outcome: (answerBody: any) => string}} action
 */
export async function sendFromPhoto(photo, { route, body, outcome }) {
  const answer = await sendQueued(route, { ...body, ageSeconds: await secondsSince(photo.stamp) }, photo.id);
  if (!answer) return NO_ANSWER;
  if (answer.ok) {
    tell(photo, true, outcome(answer.body));
    poll();
  } else if (answer.code === SERVER_FAULT) {
    countFault(photo);
    return NO_ANSWER;
  } else if (answer.waits || PASSING_STATUSES.includes(answer.status ?? 0)) {
    amend(photo, { reason: answer.message });
    // A later photo may need no room in the bag, and no word from another phone.
    return ["INVENTORY_FULL", "WOUND_UNREPORTED"].includes(answer.code) ? NOT_YET : NO_ANSWER;
  } else tell(photo, false, answer.message);
  return null;
}

/** @param {Photo} photo @returns {Promise<string[] | null>} */
async function textsOf(photo) {
  if (photo.texts) return photo.texts;
  const jpeg = await storedPhoto(photo.id).catch(() => null);
  if (jpeg === null) {
    amend(photo, { reason: gettext("This phone could not keep the photo. Type the code.") });
    return null;
  }
  const texts = jpeg ? await textsFromServer(photo, jpeg) : [];
  if (texts) amend(photo, { texts });
  return texts;
}

/** @param {Photo} photo @returns {Promise<boolean>} whether the next may follow */
async function read(photo) {
  const texts = await textsOf(photo);
  if (!texts) return false;
  // Another tab was quicker.
  if (!waitingPhotos().some(({ id }) => id === photo.id)) return true;
  const scanned = texts.map(meaningOf).find(Boolean);
  const results = scanned ? await useScan(scanned, photo) : [];
  if (results.includes(NO_ANSWER)) return false;
  if (results.includes(NOT_YET)) return true;
  const noCode = gettext("No QR code was found in this photo. Take another, or type the code.");
  if (!scanned) tell(photo, false, texts.length ? foreignCode() : noCode);
  // A code such as a badge's sends nothing by itself, and has opened its dialog.
  else if (!results.includes(null))
    addOutcome({ key: photo.id, label: nameOf(photo), ok: true, text: gettext("The QR code was read.") });
  setWaiting(waitingPhotos().filter(({ id }) => id !== photo.id));
  await forgetPhoto(photo.id).catch(() => {});
  return true;
}

async function readAll() {
  if (isReading) return;
  isReading = true;
  try {
    for (const photo of waitingPhotos()) {
      if (isSetAside(photo)) continue;
      if (!isLinked() || holdsOlder(photo.stamp.at, queue)) break;
      if (!(await read(photo)) && !isSetAside(photo)) break;
    }
  } finally {
    isReading = false;
  }
}

/** @param {string} jpeg in base64 @param {Photo["stamp"]} stamp */
export async function queuePhoto(jpeg, stamp) {
  const photo = { id: newKey(), stamp };
  try {
    await storePhoto(photo.id, jpeg);
    setWaiting([...waitingPhotos(), photo]);
  } catch {
    return showLoss(gettext("This phone could not keep the photo. Type the code."));
  }
  if (!isLinked()) showNotice(gettext("The photo is kept, and will be read when you have signal."));
  await readAll();
}

export function startPhotos() {
  byId("view-more").prepend(list);
  addQueue(queue);
  setWaiting(waitingPhotos());
  addBanner(countText);
  watch(["link", "outbox", "queued"], readAll);
  setInterval(readAll, RETRY_MS);
}
