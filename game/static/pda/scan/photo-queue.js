// Photos that only the server can read. They wait through reloads, and are read oldest first.
import { byId, fill, h } from "../../world/dom.js";
import { newKey } from "../../world/http.js";
import { secondsSince } from "../clock/steady-clock.js";
import { fetchApi, send } from "../connection/api.js";
import { poll } from "../connection/link.js";
import { isLinked } from "../obstacles.js";
import { flush, holdsOlder, otherQueues } from "../outbox.js";
import { addBanner } from "../registry.js";
import { meaningOf, useScan } from "../scan-codes.js";
import { showLoss, showNews, showNotice } from "../screen/notices.js";
import { playerId, watch } from "../state.js";
import { forgetPhoto, storePhoto, storedPhoto } from "./photo-store.js";

/** @typedef {import("../scan-codes.js").Photo} Photo */

// Like the outbox, it outlasts a sign-out.
const STORE = `photos of ${playerId}`;
const RETRY_MS = 5000;
const TIMEOUT_MS = 60_000;
// These say nothing of the code itself.
const PASSING_STATUSES = [401, 403, 408, 429];
const [NO_ANSWER, NOT_YET] = [Symbol(), Symbol()];

const list = h("section", { id: "waiting-photos", class: "card", hidden: true });
let isReading = false;

export const foreignCode = () => gettext("This QR code is not one that the PDA can use.");

/** Read anew each time, since another tab may have changed it. @returns {Photo[]} */
const waitingPhotos = () => JSON.parse(localStorage.getItem(STORE) ?? "[]");

/** @param {Photo} photo */
const nameOf = ({ stamp }) =>
  fill(gettext("Photo taken at %(time)s"), {
    time: new Date(stamp.at).toLocaleTimeString(document.documentElement.lang, { timeStyle: "medium" }),
  });

/** @param {Photo[]} photos */
function setWaiting(photos) {
  if (photos.length) localStorage.setItem(STORE, JSON.stringify(photos));
  else localStorage.removeItem(STORE);
  list.hidden = !photos.length;
  list.replaceChildren(
    h("h3", {}, gettext("Photos that wait")),
    ...photos.map((photo) => h("p", {}, [nameOf(photo), photo.reason].filter(Boolean).join("\n"))),
  );
}

/** @param {string} photo @returns {Promise<string[] | null>} null to try again later */
async function textsFromServer(photo) {
  const reply = await fetchApi("scan", { body: { photo }, timeout: TIMEOUT_MS });
  if (reply?.ok) return reply.body.texts ?? null;
  return reply && [413, 422].includes(reply.status) ? [] : null;
}

/** @param {Photo} photo @param {Partial<Photo>} fields */
const amend = ({ id }, fields) =>
  setWaiting(waitingPhotos().map((one) => (one.id === id ? { ...one, ...fields } : one)));

/**
 * Sends what a photo's code asks for, as of when it was taken. An `onScan` handler must return the result.
 * @param {Photo} photo
 * @param {{route: string, body: object, outcome: (answerBody: any) => string}} action
 */
export async function sendFromPhoto(photo, { route, body, outcome }) {
  const answer = await send(route, { ...body, ageSeconds: await secondsSince(photo.stamp) }, photo.id);
  if (!answer) return NO_ANSWER;
  if (answer.ok) {
    showNews(outcome(answer.body));
    poll();
  } else if (answer.waits || PASSING_STATUSES.includes(answer.status ?? 0)) {
    amend(photo, { reason: answer.message });
    // A later photo may need no room in the bag.
    return answer.code === "INVENTORY_FULL" ? NOT_YET : NO_ANSWER;
  } else showLoss(`${nameOf(photo)}\n${answer.message}`);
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
  const texts = jpeg ? await textsFromServer(jpeg) : [];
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
  if (!scanned) showLoss(`${nameOf(photo)}\n${texts.length ? foreignCode() : noCode}`);
  setWaiting(waitingPhotos().filter(({ id }) => id !== photo.id));
  await forgetPhoto(photo.id).catch(() => {});
  return true;
}

async function readAll() {
  if (isReading) return;
  isReading = true;
  try {
    for (const photo of waitingPhotos()) {
      if (!isLinked() || holdsOlder(photo.stamp.at) || !(await read(photo))) break;
      flush();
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
  setWaiting(waitingPhotos());
  addBanner(() => {
    const count = waitingPhotos().length;
    return count > 0 && `${gettext("Photos that wait")}: ${count}`;
  });
  // One that has a reason to wait holds nothing up.
  otherQueues.push((at) => waitingPhotos().some((photo) => photo.stamp.at < at && !photo.reason));
  watch(["link", "outbox"], readAll);
  setInterval(readAll, RETRY_MS);
}
