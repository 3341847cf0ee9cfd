// Under More: sets a tracker app up, and says whether it is heard.
import {
  ask,
  byId,
  fill,
  h,
  request,
  secondsUntil,
  showRefusal,
  state,
  timeOf,
  watch,
} from "../pda/toolkit.js";

const ASK_EVERY_MS = 5000;
const WORKING_WITHIN_SECONDS = 60;

const APPS = {
  traccar: {
    name: "Traccar Client",
    prepare: gettext("Open it once, and come back here."),
    start: gettext("In the app, switch tracking on."),
    scan: gettext("Scan this in the app's settings, or enter the values below."),
    keyLabel: gettext("Device identifier"),
  },
  owntracks: {
    name: "OwnTracks",
    prepare: gettext("In its settings, allow configuration by link, if it has that switch."),
    start: gettext("In the app, accept the new settings."),
    scan: gettext(
      "Scan this with the camera. Or choose the modes HTTP and Move, any user name, and the values below.",
    ),
    keyLabel: gettext("Password"),
  },
};

const [card, stateLine] = [byId("tracker"), byId("tracker-state")];
let isOpening = false;
let isAsking = false;

/** @param {keyof typeof APPS} id */
async function guide(id) {
  if (isOpening) return;
  isOpening = true;
  const answer = await request("tracker", {});
  isOpening = false;
  if (!answer.ok) return showRefusal(answer.message);
  // They may have gone on to something else while the signal was poor.
  if (!card.offsetParent || document.querySelector("dialog[open]")) return;
  const [app, { url, link, qr }] = [APPS[id], answer.body[id]];
  const steps = [
    fill(gettext("Install %(name)s from your phone's app store."), app),
    app.prepare,
    h("a", { class: "button primary", href: link }, gettext("Send the settings to the app")),
    app.start,
    gettext("Allow it your precise location at all times, and turn battery saving off for it."),
    gettext("While it runs, the game masters see where you are. Switch it off when you are not playing."),
  ];
  const byHand = h(
    "details",
    { class: "tracker-by-hand" },
    h("summary", {}, gettext("On another phone, or by hand")),
    h(
      "div",
      {},
      h("img", { class: "qr", src: qr, alt: gettext("QR code") }),
      h("p", { class: "dim" }, app.scan),
      h("p", {}, gettext("Server address"), h("code", {}, url)),
      h("p", {}, app.keyLabel, h("code", {}, answer.body.key)),
      h("p", { class: "dim" }, gettext("Show this to nobody: with it, they could report your position.")),
    ),
  );
  const list = h("ol", { class: "tracker-steps" }, ...steps.map((step) => h("li", {}, step)));
  await ask({ title: app.name, content: [list, byHand] });
  await showState();
}

async function showState() {
  if (isAsking || document.hidden || !card.offsetParent) return;
  isAsking = true;
  const answer = await request("tracker");
  isAsking = false;
  const at = answer.ok ? answer.body.lastPointAt : null;
  const isWorking = Boolean(at) && -(secondsUntil(at) ?? -Infinity) < WORKING_WITHIN_SECONDS;
  let text = gettext("No app has reported your position yet.");
  if (!answer.ok) text = gettext("No signal. A running app keeps your positions, and sends them later.");
  else if (isWorking) text = gettext("Your app is reporting.");
  else if (at) text = fill(gettext("Your app last reported at %(time)s."), { time: timeOf(at) });
  if (stateLine.textContent !== text) stateLine.textContent = text;
  stateLine.toggleAttribute("data-working", isWorking);
}

byId("tracker-traccar").onclick = () => guide("traccar");
byId("tracker-owntracks").onclick = () => guide("owntracks");
watch(["game"], () => (card.hidden = !state.game?.trackerApps));
new IntersectionObserver(showState).observe(card);
setInterval(showState, ASK_EVERY_MS);
