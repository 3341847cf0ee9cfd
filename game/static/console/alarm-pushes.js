// "Notify this device": the game's alarms reach this browser while the console is closed.
import { isMadeFor, subscriptionFor } from "../pda/device/push-subscription.js";
import { ask } from "../world/dialog.js";
import { byId, h } from "../world/dom.js";
import { call, read, slug } from "./api.js";
import { addWarning } from "./registry.js";

const WORKER = "/static/pda/worker/alarms.js";
// A browser has one subscription for all games, so each game that wants it remembers the endpoint that it has.
const WANTED = `alarms of ${slug}`;

const toggle = h("button", { type: "button", id: "notify-device", onclick: flip });
let isOn = false;
/** It is wanted, but could not be renewed. */
let isBroken = false;
/** The server's key when it last refused this browser, which is then not offered again unasked. */
let refusedWith = "";

/** @param {boolean} on */
function show(on) {
  isOn = on;
  if (on) isBroken = false;
  toggle.textContent = on ? gettext("Stop notifying this device") : gettext("Notify this device");
}

/** @param {string} text */
const explain = (text) => void ask({ title: gettext("That did not work"), content: [h("p", {}, text)] });

async function manager() {
  const registration = await navigator.serviceWorker.register(WORKER);
  const starting = registration.installing ?? registration.waiting;
  while (!registration.active && starting && starting.state !== "redundant")
    await new Promise((resolve) => starting.addEventListener("statechange", resolve, { once: true }));
  return registration.pushManager;
}

function explainInstalling() {
  const steps = [
    gettext("In Safari, tap Share, then “Add to Home Screen”."),
    gettext("Open “Console” from the home screen, and sign in there with your password or your card’s code."),
    gettext("Tap “Notify this device” there."),
  ];
  ask({
    title: gettext("Notifications on an iPhone or iPad"),
    content: [
      h("p", {}, gettext("They work only from the home screen, with iOS 16.4 or later.")),
      h("ol", {}, ...steps.map((step) => h("li", {}, step))),
    ],
  });
}

/** @param {string} endpoint */
const forget = (endpoint) => call("POST", "push/unsubscribe", { endpoint });

/** Says whether the server now has a subscription that works. @param {string} key */
async function subscribe(key) {
  const pushManager = await manager();
  let subscription = await subscriptionFor(pushManager, key, forget);
  let answer = await call("POST", "push/subscribe", subscription.toJSON());
  if (answer?.hasEnded) {
    await forget(subscription.endpoint);
    await subscription.unsubscribe();
    subscription = await subscriptionFor(pushManager, key, forget);
    answer = await call("POST", "push/subscribe", subscription.toJSON());
  }
  refusedWith = answer && !answer.hasEnded ? "" : key;
  if (refusedWith) return false;
  // The browser, or another game's console, may have replaced the one that this game had.
  const before = localStorage.getItem(WANTED);
  if (before?.startsWith("https:") && before !== subscription.endpoint) await forget(before);
  localStorage.setItem(WANTED, subscription.endpoint);
  return true;
}

async function turnOn() {
  if (!isSecureContext) return explain(gettext("Notifications need an https:// address."));
  if (!navigator.serviceWorker || !("PushManager" in self)) {
    // Only Apple's browsers have this property.
    if ("standalone" in navigator) return explainInstalling();
    return explain(gettext("This browser cannot show notifications."));
  }
  if ((await Notification.requestPermission()) !== "granted")
    return explain(gettext("Notifications are blocked. Allow them in your browser's settings."));
  const key = await call("GET", "push/key");
  if (key) show(await subscribe(key.publicKey));
}

async function turnOff() {
  if (!(await forget(localStorage.getItem(WANTED) ?? "none"))) return;
  localStorage.removeItem(WANTED);
  show(false);
}

async function flip() {
  toggle.disabled = true;
  try {
    await (isOn ? turnOff() : turnOn());
  } catch {
    explain(gettext("Notifications need the internet. Try again where you have it."));
  }
  toggle.disabled = false;
}

/**
 * The button says "on" only while the server has this browser's subscription, made for the server's key.
 * @param {boolean} inDoubt the server says that some device is not reached
 */
export async function renewAlarms(inDoubt) {
  const key = localStorage.getItem(WANTED) && (await read("push/key"))?.publicKey;
  if (toggle.disabled) return;
  // Another tab may have turned it off.
  if (!localStorage.getItem(WANTED)) return show(false);
  if (!key || key === refusedWith) return;
  toggle.disabled = true;
  try {
    const held = await (await manager()).getSubscription();
    if (held?.endpoint !== localStorage.getItem(WANTED) || !isMadeFor(held, key)) show(false);
    if (!isOn || inDoubt) show(await subscribe(key));
  } catch {
    show(false);
  }
  isBroken = !isOn;
  toggle.disabled = false;
}

export function offerAlarms() {
  show(false);
  toggle.title = gettext("For calls for help and other alerts, also while the console is closed");
  byId("health").before(toggle);
  const giveUp = () => localStorage.removeItem(WANTED);
  addWarning(
    () =>
      isBroken &&
      !isOn &&
      localStorage.getItem(WANTED) &&
      gettext("This device is no longer notified of alerts. Tap “Notify this device”."),
    h("button", { type: "button", onclick: giveUp }, gettext("Close")),
  );
}
