// "Share my position": a crew member's switch. It is off until they turn it on.
import { byId, h } from "../world/dom.js";
import { call, fetchApi } from "./api.js";
import { addWarning, caller } from "./registry.js";

const SEND_EVERY_MS = 10_000;
const WANTED = `position of ${caller.memberId}`;

const toggle = h("button", { type: "button", id: "share-position", onclick: flip });
/** @type {GeolocationPosition | null} The newest, until the server has it. */
let unsent = null;
/** @type {Promise<unknown>} */
let sending = Promise.resolve();
let [watchId, timer, hasSent, problem] = [0, 0, false, ""];

async function send() {
  const fix = unsent;
  if (!fix) return;
  const { latitude, longitude, accuracy } = fix.coords;
  const fixAgeSeconds = Math.max(0, (Date.now() - fix.timestamp) / 1000);
  const body = { latitude, longitude, accuracy, fixAgeSeconds };
  const reply = await fetchApi("crew/position", { body, timeout: SEND_EVERY_MS });
  if (reply?.ok && unsent === fix) unsent = null;
}

/** @param {GeolocationPosition} fix */
function onFix(fix) {
  if (!timer) return;
  [unsent, problem] = [fix, ""];
  if (!hasSent) sending = send();
  hasSent = true;
}

/** @param {GeolocationPositionError} error */
function onError(error) {
  if (!timer) return;
  problem =
    error.code === error.PERMISSION_DENIED
      ? gettext(
          "Your position is not shared: the browser does not allow it. It needs permission, and an https:// address.",
        )
      : gettext("Your position is not shared: the phone has no GPS fix.");
}

function onTick() {
  sending = send();
  // A phone that lies still reports nothing by itself, and its owner would seem to have gone silent.
  navigator.geolocation.getCurrentPosition(onFix, () => "The watch reports errors.", {
    enableHighAccuracy: true,
    maximumAge: SEND_EVERY_MS,
    timeout: SEND_EVERY_MS,
  });
}

/** Follows the stored wish, which this member's other tabs share. */
function follow() {
  const isWanted = Boolean(localStorage.getItem(WANTED));
  toggle.textContent = isWanted ? gettext("Stop sharing my position") : gettext("Share my position");
  if (isWanted === Boolean(timer)) return;
  if (isWanted) {
    timer = setInterval(onTick, SEND_EVERY_MS);
    watchId = navigator.geolocation.watchPosition(onFix, onError, { enableHighAccuracy: true });
  } else {
    clearInterval(timer);
    navigator.geolocation.clearWatch(watchId);
    [timer, hasSent, problem, unsent] = [0, false, "", null];
  }
}

async function flip() {
  const wasOn = Boolean(timer);
  if (wasOn) localStorage.removeItem(WANTED);
  else localStorage.setItem(WANTED, "yes");
  follow();
  if (!wasOn) return;
  toggle.disabled = true;
  // A fix that is on its way would put them back on the map.
  await sending;
  await call("DELETE", "crew/position");
  toggle.disabled = false;
}

export function offerSharing() {
  if (!caller.memberId) return;
  toggle.title = gettext("The crew sees where you are while this page is open. Players never do.");
  byId("health").before(toggle);
  addWarning(() => problem);
  addEventListener("storage", follow);
  follow();
}
