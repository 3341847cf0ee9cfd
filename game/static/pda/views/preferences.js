// The switches and buttons under More.
import { ask } from "../../world/dialog.js";
import { byId, fill, h } from "../../world/dom.js";
import { act, showSignIn } from "../connection/api.js";
import { recall } from "../storage/memory.js";
import { isPushOn, renewPush, turnPushOff, turnPushOn } from "../device/push.js";
import { state, update, watch } from "../state.js";

const SWITCHES = /** @type {const} */ (["night", "sound", "vibration"]);

async function signOut() {
  const content = [h("p", {}, gettext("You will need your card to get back in. Your progress is kept."))];
  const count = state.outbox.length + state.queued.length;
  if (count) {
    const warning = gettext(
      "Not sent yet: %(count)s in your outbox. They stay on this phone, and go out only when you sign in here again.",
    );
    const queued = state.queued.map((line) => h("p", {}, line));
    content.unshift(h("p", { role: "alert" }, h("b", {}, fill(warning, { count }))), ...queued);
  }
  if (!(await ask({ title: gettext("Sign out"), content, agree: gettext("Sign out"), style: "danger" })))
    return;
  // The browser has one subscription, which may be another player's.
  if (recall("push")) await turnPushOff().catch(() => "Signing out ends it too.");
  if ((await act("sign-out")).ok) showSignIn();
}

export function startPreferences() {
  for (const name of SWITCHES) {
    const box = /** @type {HTMLInputElement} */ (byId(name));
    box.checked = (localStorage.getItem(name) ?? (state[name] ? "on" : "off")) === "on";
    update({ [name]: box.checked });
    box.addEventListener("change", () => {
      localStorage.setItem(name, box.checked ? "on" : "off");
      update({ [name]: box.checked });
    });
  }
  byId("vibration").parentElement?.toggleAttribute("hidden", !("vibrate" in navigator));
  watch(["night"], () => {
    document.documentElement.classList.toggle("night", state.night);
    // The service worker cannot read localStorage, but it can see whether a cache exists.
    if (state.night) self.caches?.open("night");
    else self.caches?.delete("night");
  });

  const push = /** @type {HTMLInputElement} */ (byId("push"));
  const showPush = async () => (push.checked = await isPushOn());
  push.addEventListener("change", () => (push.checked ? turnPushOn() : turnPushOff()).finally(showPush));
  showPush().then(renewPush);
  byId("sign-out").addEventListener("click", signOut);
}
