// The SOS button and its screen. Calling takes two taps, far apart. In pocket mode the first is a slide.
import {
  addBanner,
  askForGps,
  byId,
  ceaseFireBand,
  clockText,
  closeDialog,
  confirmMessages,
  fill,
  h,
  messageCard,
  pressingMessages,
  setLayer,
  setUnfinished,
  slider,
  watch,
} from "../pda/toolkit.js";
import { accuracyText, coordinates, phoneLinks, placeText } from "./by-phone.js";
import { isActive, statusOf } from "./call-machine.js";
import { answers, call, dispatch, lastPlace, want } from "./call.js";

// After so long untouched, the call button asks once more, so that a pocket's two presses do not add up.
const IDLE_MS = 30_000;
const CONFIRM_MS = 5000;
const FRESH_SECONDS = 30;

let touchedAt = 0;
let askedAt = 0;

/** @param {string} id @param {string} style @param {string} label @param {(event: MouseEvent) => unknown} onclick */
const button = (id, style, label, onclick) =>
  h("button", { type: "button", id, class: style, onclick }, label);

const opener = button("sos", "", gettext("SOS"), () => setShown(true));
const pocketOpener = h(
  "div",
  { id: "sos-slider", "data-above-layers": true },
  slider(gettext("Slide for SOS"), () => setShown(true)),
);
const status = h("strong", { id: "sos-status" });
const [detail, quote] = [h("p"), h("p", { id: "sos-words", class: "dim" })];
const report = h("div", { class: "sos-report", role: "status" }, status, detail, quote);
const words = h("textarea", {
  id: "sos-text",
  rows: 2,
  maxlength: 500,
  placeholder: gettext("What happened? (optional)"),
  "aria-label": gettext("What happened? (optional)"),
});
const send = button("sos-send", "button", "", onSend);
const cancel = button("sos-cancel", "button", gettext("It was a mistake: I need no help"), () =>
  want({ cancel: true, text: "" }),
);
const links = ["sos-phone", "sos-sms"].map((id) => h("a", { id, class: "button" }));
const byPhone = h("div", { class: "sos-by-phone" }, ...links);
const messages = h("div", { id: "sos-messages", role: "log" });
const [place, placeNote] = [h("p", { id: "sos-place" }), h("p", { class: "dim" })];
// The second of a double tap on SOS lands on Close.
const close = button("sos-close", "button", gettext("Close"), (event) => event.detail > 1 || setShown(false));
const screen = h(
  "section",
  { id: "sos-screen", role: "dialog", "aria-label": gettext("Call for help"), tabindex: -1, hidden: true },
  h(
    "div",
    { class: "sos-body" },
    h("header", {}, h("h2", {}, gettext("Call for help")), close),
    report,
    words,
    send,
    byPhone,
    messages,
    h("div", {}, h("p", { class: "dim" }, gettext("Your position, to read aloud:")), place, placeNote),
    h(
      "p",
      {},
      gettext("This does not replace the emergency services. If a life is in danger, call them first."),
    ),
    cancel,
  ),
  // Below, where its coming moves no button from under a finger.
  ceaseFireBand(),
);
/** @type {import("../pda/toolkit.js").Layer} */
const layer = {
  rank: "call for help",
  element: screen,
  dismiss: () => setShown(false),
  onTop: () => screen.focus(),
};

/** Without what the server would refuse: control characters and half an emoji. */
const typed = () => words.value.replace(/[\p{Cc}\p{Cs}]/gu, " ").trim();
const isCalling = () => isActive(call) && statusOf(call) !== "uncancelled";
const isConfirming = () => Date.now() - askedAt < CONFIRM_MS;

/** The words that the status is about. */
function lastWords() {
  if (!isCalling()) return "";
  return (call.delivery === "waiting" || !call.report ? call.wish?.text : call.report.text) ?? "";
}

/** @param {MouseEvent} event */
function onSend(event) {
  if (event.detail > 1 && isCalling() && !typed()) return;
  const isSure = isActive(call) || isConfirming() || Date.now() - touchedAt < IDLE_MS;
  askedAt = isSure ? 0 : Date.now();
  if (isSure) {
    want({ cancel: false, text: typed() });
    words.value = "";
  }
  render();
}

/** @returns {[level: string, headline: string, detail: string] | null} */
function describe() {
  const trying = gettext("The PDA keeps trying. Keep it open.");
  const again = gettext("If you need help, call again.");
  const doubt = !call.isFresh && gettext("No signal: this may be out of date.");
  switch (statusOf(call)) {
    case "none":
      return null;
    case "unsent":
      return ["bad", gettext("Not sent yet"), trying];
    case "uncancelled":
      return ["bad", gettext("Not cancelled yet"), trying];
    case "refused":
      return ["bad", gettext("Not sent"), gettext("The server did not accept it. Try again.")];
    case "arrived":
      return ["warn", gettext("Sent"), gettext("Your call for help has arrived.")];
    case "open": {
      const wait = answers().length
        ? gettext("Nobody has taken your call yet. A game master's message is below.")
        : gettext("No game master has answered yet.");
      return ["warn", gettext("Sent"), doubt || wait];
    }
    case "unseen":
      return [
        "warn",
        gettext("Sent"),
        doubt || gettext("Your call is taken, but nobody has read your update yet."),
      ];
    case "taken":
      return ["good", gettext("Help is coming"), gettext("A game master has taken your call.")];
    case "was taken":
      return ["warn", gettext("Your call was taken"), doubt || ""];
    case "cancelled":
      return ["", gettext("You cancelled your call"), again];
    case "closed":
      return ["", gettext("A game master closed your call"), again];
  }
}

/** Rewriting the same text would have it read out again. @param {HTMLElement} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showPlace() {
  const last = lastPlace();
  setText(place, last ? coordinates(last.fix) : "—");
  if (!last) return setText(placeNote, gettext("No GPS position. Describe where you are."));
  const seconds = (Date.now() - last.at) / 1000;
  const age =
    seconds > FRESH_SECONDS ? `, ${fill(gettext("%(time)s ago"), { time: clockText(seconds) })}` : "";
  setText(placeNote, accuracyText(last.fix) + age);
}

function showPhoneLinks() {
  const ways = phoneLinks(typed() || lastWords());
  byPhone.hidden = !ways.length;
  for (const [index, { label, href }] of ways.entries()) {
    setText(links[index], label);
    links[index].href = href;
  }
}

function showMessages() {
  // An urgent one sounds beneath this screen until it is confirmed.
  const sounding = pressingMessages().filter((one) => one.urgent && !one.ceaseFire);
  const shown = [...new Set([...answers(), ...sounding])];
  const drawn = shown.map(({ id, read }) => `${id} ${read}`).join();
  messages.hidden = !shown.length;
  if (messages.dataset.drawn === drawn) return;
  messages.dataset.drawn = drawn;
  messages.replaceChildren(
    ...shown.map((one) => messageCard(one, one.read ? undefined : () => confirmMessages([one.id]))),
  );
}

function guardUnsentCall() {
  const isUnsent = statusOf(call) === "unsent";
  screen.toggleAttribute("data-busy", isUnsent || !screen.hidden);
  if (!isUnsent) return setUnfinished(null);
  setUnfinished({
    title: gettext("Your call for help has not arrived"),
    ifLeaving: gettext("If you leave, the PDA stops trying until you open it again."),
    ifSignedOut: [
      gettext("This phone is signed out. Join again to send the call, or get help another way."),
      placeText(),
    ],
    links: phoneLinks(lastWords()),
  });
}

function render() {
  const [level, headline, more] = describe() ?? ["", "", ""];
  report.hidden = !headline;
  report.dataset.level = level;
  setText(status, headline);
  setText(detail, more);
  setText(quote, lastWords() && fill(gettext("You wrote: %(text)s"), { text: lastWords() }));
  const invitation = isConfirming()
    ? gettext("Tap again to call")
    : gettext("Call the game masters for help");
  setText(send, isCalling() ? gettext("Send an update") : invitation);
  send.classList.toggle("first", !isCalling());
  cancel.hidden = !isCalling();
  opener.classList.toggle("active", isActive(call));
  showPhoneLinks();
  showMessages();
  showPlace();
  guardUnsentCall();
}

/** @param {boolean} shown */
function setShown(shown) {
  // It may be a camera, which would go on scanning unseen.
  if (shown) closeDialog();
  if (shown) askForGps();
  opener.classList.toggle("covered", shown);
  opener.tabIndex = shown ? -1 : 0;
  pocketOpener.hidden = shown;
  setLayer(layer, shown);
  touchedAt = Date.now();
  if (!shown) dispatch({ type: "dismissed" });
  // Words that were never sent would be stale by the next call.
  if (!shown && !isActive(call)) words.value = "";
  render();
}

opener.setAttribute("aria-haspopup", "dialog");
opener.toggleAttribute("data-above-layers", true);
document.querySelector(".status-bar")?.append(opener);
byId("pda").append(pocketOpener, screen);
screen.addEventListener("input", () => {
  touchedAt = Date.now();
  showPhoneLinks();
});
watch(["call", "game", "player", "inbox", "fix"], render);
addBanner(() => {
  const said = describe();
  return said && `${gettext("SOS")}: ${said[1]}`;
}, "bad");
setInterval(() => screen.hidden || render(), 1000);
