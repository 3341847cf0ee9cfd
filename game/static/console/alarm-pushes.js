// "Notify this device": the game's alarms reach this browser while the console is closed.
import { ask } from "../world/dialog.js";
import { byId, h } from "../world/dom.js";
import { call } from "./api.js";
import { slug } from "./store.js";

const WORKER = "/static/pda/worker/alarms.js";
// A browser has one subscription for all games, so each game remembers whether it is wanted.
const WANTED = `alarms of ${slug}`;

const toggle = h("button", { type: "button", id: "notify-device", onclick: flip });
let isOn = false;

/** @param {boolean} on */
function show(on) {
  isOn = on;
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

async function turnOn() {
  if (!navigator.serviceWorker || !("PushManager" in self))
    return explain(
      gettext("This needs an https:// address. On an iPhone, also add this page to the home screen first."),
    );
  if ((await Notification.requestPermission()) !== "granted")
    return explain(gettext("Notifications are blocked. Allow them in your browser's settings."));
  const key = await call("GET", "push/key");
  if (!key) return;
  const options = { userVisibleOnly: true, applicationServerKey: key.publicKey };
  const subscription = await (await manager()).subscribe(options);
  if (!(await call("POST", "push/subscribe", subscription.toJSON()))) return;
  localStorage.setItem(WANTED, "yes");
  show(true);
}

async function turnOff() {
  const subscription = await (await manager()).getSubscription();
  if (subscription && !(await call("POST", "push/unsubscribe", { endpoint: subscription.endpoint }))) return;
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

/** The server may have dropped it, so the button says "on" only once it is renewed. */
async function renew() {
  const subscription = localStorage.getItem(WANTED) && (await (await manager()).getSubscription());
  if (subscription) show(Boolean(await call("POST", "push/subscribe", subscription.toJSON())));
}

export function offerAlarms() {
  show(false);
  toggle.title = gettext("For calls for help and other alerts, also while the console is closed");
  byId("health").before(toggle);
  renew().catch(() => "It shows as off.");
}
