// Opting in to, and out of, notifications while the PDA is closed.
import { byId } from "../../world/dom.js";
import { act, NO_ANSWER, request } from "../connection/api.js";
import { recall, remember } from "../storage/memory.js";
import { showRefusal } from "../screen/notices.js";
import { isMadeFor, subscriptionFor } from "./push-subscription.js";
import { state, watch } from "../state.js";

const manager = async () => (await navigator.serviceWorker?.getRegistration())?.pushManager;
/** @param {string} endpoint */
const forget = (endpoint) => request("push/unsubscribe", { endpoint });

/** Whether the server has had this browser's subscription since the page was opened. */
let isRenewed = false;

export async function isPushOn() {
  return Boolean(recall("push") && !recall("push is broken") && (await (await manager())?.getSubscription()));
}

export async function turnPushOn() {
  const pushManager = await manager();
  if (!pushManager)
    return showRefusal(
      gettext("This browser cannot do that. On an iPhone, add the PDA to the home screen first."),
    );
  if ((await Notification.requestPermission()) !== "granted")
    return showRefusal(gettext("Notifications are blocked. Allow them in your browser's settings."));
  const key = await request("push/key");
  if (!key.ok) return showRefusal(key.message);
  try {
    const subscription = await subscriptionFor(pushManager, key.body.publicKey, forget);
    remember("push", (await act("push/subscribe", subscription.toJSON())).ok);
    remember("push is broken", false);
  } catch {
    showRefusal(gettext("Notifications need the internet. Try again where you have it."));
  }
}

/** The server forgets a subscription when the player's link is replaced, and may have a new key. */
async function renew() {
  const pushManager = recall("push") && (await manager());
  if (!pushManager) return;
  const key = await request("push/key");
  if (!key.ok) return;
  const old = await pushManager.getSubscription();
  if (!old || !isMadeFor(old, key.body.publicKey)) remember("push is broken", true);
  if (isRenewed && !recall("push is broken")) return;
  await showSwitch();
  const subscription = await subscriptionFor(pushManager, key.body.publicKey, forget);
  // The player may have turned it off meanwhile.
  if (!recall("push")) return;
  const answer = await request("push/subscribe", subscription.toJSON());
  isRenewed = answer.ok;
  if (answer.ok || answer.code !== NO_ANSWER) remember("push is broken", !answer.ok);
}

async function showSwitch() {
  /** @type {HTMLInputElement} */ (byId("push")).checked = await isPushOn();
}

/** Each time that the link returns, since a server gets a new key only by restarting. */
export function renewPush() {
  let turn = Promise.resolve();
  watch(["link"], () => {
    if (["connecting", "offline"].includes(state.link)) return;
    turn = turn
      .then(renew)
      .catch(() => "It shows as off, and is tried again.")
      .then(showSwitch);
  });
}

export async function turnPushOff() {
  const subscription = await (await manager())?.getSubscription();
  remember("push", false);
  if (!subscription) return;
  await forget(subscription.endpoint);
  await subscription.unsubscribe();
}
