// Opting in to, and out of, notifications while the PDA is closed.
import { act, request } from "./api.js";
import { recall, remember } from "./memory.js";
import { showRefusal } from "./notices.js";

const manager = async () => (await navigator.serviceWorker?.getRegistration())?.pushManager;

export async function isPushOn() {
  return Boolean(recall("push") && (await (await manager())?.getSubscription()));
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
    const subscription = await pushManager.subscribe({
      userVisibleOnly: true,
      applicationServerKey: key.body.publicKey,
    });
    remember("push", (await act("push/subscribe", subscription.toJSON())).ok);
  } catch {
    showRefusal(gettext("Notifications need the internet. Try again where you have it."));
  }
}

/** The server forgets a subscription when the player's link is replaced. */
export async function renewPush() {
  const subscription = recall("push") && (await (await manager())?.getSubscription());
  if (subscription) await request("push/subscribe", subscription.toJSON());
}

export async function turnPushOff() {
  const subscription = await (await manager())?.getSubscription();
  remember("push", false);
  if (!subscription) return;
  await request("push/unsubscribe", { endpoint: subscription.endpoint });
  await subscription.unsubscribe();
}
