// The SOS button and its screen. Calling takes two taps, far apart, which a pocket is unlikely to make.
import { addBanner } from "../pda/registry.js";
import { state, watch } from "../pda/state.js";
import { clockText } from "../world/clock.js";
import { byId, fill, h } from "../world/dom.js";
import { isOpen, lastPlace, want } from "./call.js";

// After so long untouched, the call button asks once more, so that a pocket's two presses do not add up.
const IDLE_MS = 30_000;
const CONFIRM_MS = 5000;
const FRESH_SECONDS = 30;

let touchedAt = 0;
let askedAt = 0;
// An old closed call is no news.
let wasActive = false;

/** @param {string} id @param {string} style @param {string} label @param {() => void} onclick */
const button = (id, style, label, onclick) =>
  h("button", { type: "button", id, class: style, onclick }, label);

const opener = button("sos", "", gettext("SOS"), () => setShown(true));
const status = h("strong", { id: "sos-status" });
const detail = h("p");
const report = h("div", { class: "sos-report", role: "status" }, status, detail);
const words = h("textarea", {
  id: "sos-text",
  rows: 2,
  maxlength: 500,
  placeholder: gettext("What happened? (optional)"),
  "aria-label": gettext("What happened? (optional)"),
});
const send = button("sos-send", "button", "", onSend);
const cancel = button("sos-cancel", "button", gettext("It was a mistake: I need no help"), () =>
  want({ cancel: true }),
);
const phone = h("a", { id: "sos-phone", class: "button" });
const [place, placeNote] = [h("p", { id: "sos-place" }), h("p", { class: "dim" })];
const close = button("sos-close", "button", gettext("Close"), () => setShown(false));
const screen = h(
  "section",
  { id: "sos-screen", role: "dialog", "aria-label": gettext("Call for help"), tabindex: -1, hidden: true },
  h(
    "div",
    {},
    h("header", {}, h("h2", {}, gettext("Call for help")), close),
    report,
    words,
    send,
    phone,
    h("div", {}, h("p", { class: "dim" }, gettext("Your position, to read aloud:")), place, placeNote),
    h(
      "p",
      {},
      gettext("This does not replace the emergency services. If a life is in danger, call them first."),
    ),
    cancel,
  ),
);

/** Without what the server would refuse: control characters and half an emoji. */
const typed = () => words.value.replace(/[\p{Cc}\p{Cs}]/gu, " ").trim();
const isActive = () => Boolean(state.sosWish) || isOpen();

const isConfirming = () => Date.now() - askedAt < CONFIRM_MS;

function onSend() {
  const isSure = isActive() || isConfirming() || Date.now() - touchedAt < IDLE_MS;
  askedAt = isSure ? 0 : Date.now();
  if (isSure) want({ cancel: false, text: typed() });
  render();
}

/** @returns {[level: string, headline: string, detail: string] | null} */
function describe() {
  const { sosWish: wish, sos: call } = state;
  if (wish?.cancel)
    return ["bad", gettext("Not cancelled yet"), gettext("The PDA keeps trying. Keep it open.")];
  if (wish && !isOpen())
    return ["bad", gettext("Not sent yet"), gettext("The PDA keeps trying. Keep it open.")];
  const caveat =
    (wish && gettext("Your update is not sent yet.")) ||
    (state.link === "offline" && gettext("No signal: this may be out of date."));
  if (call?.state === "open")
    return ["warn", gettext("Sent"), caveat || gettext("No game master has answered yet.")];
  if (call?.state === "taken")
    return ["good", gettext("Help is coming"), caveat || gettext("A game master has taken your call.")];
  if (!call || !wasActive) return null;
  const headline = call.withdrawn
    ? gettext("You cancelled your call")
    : gettext("A game master closed your call");
  return ["", headline, gettext("If you need help, call again.")];
}

/** Rewriting the same text would have it read out again. @param {HTMLElement} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showPlace() {
  const last = lastPlace();
  setText(place, last ? `${last.fix.latitude.toFixed(5)}, ${last.fix.longitude.toFixed(5)}` : "—");
  if (!last) return setText(placeNote, gettext("No GPS position. Describe where you are."));
  const seconds = (Date.now() - last.at) / 1000;
  const age =
    seconds > FRESH_SECONDS ? `, ${fill(gettext("%(time)s ago"), { time: clockText(seconds) })}` : "";
  setText(placeNote, fill(gettext("±%(meters)s m"), { meters: Math.ceil(last.fix.accuracy) }) + age);
}

function render() {
  wasActive ||= isActive();
  const [level, headline, more] = describe() ?? ["", "", ""];
  report.hidden = !headline;
  report.dataset.level = level;
  setText(status, headline);
  setText(detail, more);
  const isCalling = isActive() && !state.sosWish?.cancel;
  const invitation = isConfirming()
    ? gettext("Tap again to call")
    : gettext("Call the game masters for help");
  setText(send, isCalling ? gettext("Send an update") : invitation);
  send.classList.toggle("first", !isCalling);
  cancel.hidden = !isCalling;
  opener.classList.toggle("active", isActive());
  const number = state.game?.emergencyPhone ?? "";
  phone.hidden = !number;
  phone.href = `tel:${number.replace(/\(0\)|[^\d+]/g, "")}`;
  setText(phone, fill(gettext("Phone %(number)s"), { number }));
  showPlace();
}

/** @param {boolean} shown */
function setShown(shown) {
  screen.hidden = !shown;
  screen.toggleAttribute("data-busy", shown);
  touchedAt = Date.now();
  if (!shown && !isActive()) wasActive = false;
  words.value ||= state.sosWish?.text ?? (isOpen() ? state.sos.text : "");
  render();
  (shown ? screen : opener).focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Escape") setShown(false);
  const stops = [close, words, send, phone, cancel].filter((one) => !one.hidden);
  const [first, last] = event.shiftKey ? [stops[stops.length - 1], close] : [close, stops[stops.length - 1]];
  if (event.key !== "Tab" || (event.target !== last && event.target !== screen)) return;
  event.preventDefault();
  first.focus();
}

opener.setAttribute("aria-haspopup", "dialog");
document.querySelector(".status-bar")?.append(opener);
byId("pda").append(screen);
screen.addEventListener("keydown", onKey);
screen.addEventListener("input", () => (touchedAt = Date.now()));
// The second of a double tap on SOS lands on Close.
close.addEventListener("click", (event) => event.detail > 1 && setShown(true));
watch(["sos", "sosWish", "game", "link", "fix"], render);
addBanner(() => {
  const said = describe();
  return said && `${gettext("SOS")}: ${said[1]}`;
});
setInterval(() => screen.hidden || render(), 1000);
