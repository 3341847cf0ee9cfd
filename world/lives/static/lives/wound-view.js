// What the wounded see: the time left, the code for a medic, and the way to give up.
import {
  addEntryKind,
  addStrip,
  ask,
  askForCode,
  buzz,
  clockText,
  closeDialog,
  fill,
  h,
  recall,
  remember,
  serverNow,
  showNews,
  showQr,
  showRefusal,
  sinceReset,
  state,
  submit,
  waiting,
  watch,
} from "../pda/toolkit.js";
import { fetchCodes, isReceiptFor, keptCodes, tidy } from "./codes.js";
import { grouped, isHitOnItsWay, isTreatable, lifeNow, reportDeath, wayBackText } from "./hit.js";

/** @param {string} label @param {() => unknown} onclick @param {...HTMLElement} more */
const button = (label, onclick, ...more) =>
  h("button", { type: "button", class: "button", onclick }, label, ...more);

const codeText = h("b");
const codeButton = button(gettext("Wound code"), showCode, codeText);
const receiptButton = button(gettext("I was treated"), typeReceipt);
/** Whether the open dialog is about the wound, and so goes with it. */
let isAsking = false;

/** @template T @param {Promise<T>} dialog */
function whileWounded(dialog) {
  isAsking = true;
  return dialog.finally(() => (isAsking = false));
}

/** Of a wound that the server has yet to hear of, it was fetched ahead. @returns {string | null} */
function woundCode() {
  const life = lifeNow();
  if (!life?.wound || !isTreatable()) return null;
  if (state.player?.wound && life.wounds === state.player.wounds) return state.player.wound.code ?? null;
  return keptCodes()?.codes.find(({ number }) => number === life.wounds)?.code ?? null;
}

function showCode() {
  const code = woundCode();
  if (!code) return;
  const qr = keptCodes()?.codes.find((one) => one.code === code)?.qr;
  const [title, hint] = [gettext("Wound code"), gettext("Show it to the teammate who treats you.")];
  const typed = [h("p", { class: "code-box" }, grouped(code)), h("p", { class: "dim" }, hint)];
  whileWounded(qr ? showQr({ title, qr, hint, code: grouped(code) }) : ask({ title, content: typed }));
}

async function typeReceipt() {
  const code = woundCode();
  const hint = gettext("Type the receipt that your medic's PDA shows after the treatment.");
  const typed = code && (await whileWounded(askForCode(gettext("I was treated"), hint)));
  if (!code || !typed) return;
  const receipt = tidy(typed);
  if (!isReceiptFor(receipt, code)) return showRefusal(gettext("That is not the receipt for this wound."));
  await submit({
    kind: "treated",
    route: "life/treated",
    body: { code, receipt },
    label: gettext("I was treated"),
    id: code,
  });
}

async function giveUp() {
  const content = [h("p", {}, `${gettext("You will be dead.")} ${wayBackText()}`)];
  const question = { title: gettext("Give up?"), content, agree: gettext("Give up"), style: "danger" };
  if (await whileWounded(ask(question))) await reportDeath(gettext("Give up"));
}

/** @param {string} diesAt */
export const timeLeft = (diesAt) => clockText(Math.max((Date.parse(diesAt) - serverNow()) / 1000, 0));

/** @returns {import("../pda/toolkit.js").Said | null} */
function describe() {
  const wound = lifeNow()?.wound;
  if (!wound || state.game?.ended || isHitOnItsWay()) return null;
  const left = state.game?.paused
    ? gettext("You do not bleed during the pause.")
    : fill(gettext("You bleed out in %(time)s."), { time: timeLeft(wound.diesAt) });
  const lines = [
    left,
    !isTreatable() && gettext("You have no treatment left in this life."),
    isTreatable() && !woundCode() && gettext("Your code needs signal."),
    waiting("wound").length > 0 && gettext("Your team has not been told: call out."),
  ];
  return { title: gettext("You are wounded"), lines };
}

/** Each is told once, also across a reload. */
function tellNews() {
  const life = lifeNow();
  if (!life) return;
  const [now, before] = [Boolean(life.wound), recall(sinceReset("wounded")) ?? false];
  if (now === before) return;
  remember(sinceReset("wounded"), now);
  buzz([400, 100, 400]);
  if (!now && isAsking) closeDialog();
  if (!now && !life.death && life.deaths === recall(sinceReset("deaths when wounded")))
    showNews(gettext("You were treated, and can play again."));
  remember(sinceReset("deaths when wounded"), life.deaths);
}

export function startWoundView() {
  const buttons = h(
    "span",
    { class: "wound-buttons" },
    codeButton,
    receiptButton,
    button(gettext("Give up"), giveUp),
  );
  const show = addStrip("wound", buttons);
  function render() {
    show(describe());
    const code = woundCode();
    codeButton.hidden = !code;
    // Also with signal, since the medic's phone may have none.
    receiptButton.hidden = !code;
    if (code && codeText.textContent !== grouped(code)) codeText.textContent = grouped(code);
  }
  addEntryKind("treated", {
    outcome: (treatment, { isLate }) => (isLate ? fill(gettext("%(medic)s treated you."), treatment) : ""),
    quiet: true,
  });
  watch(["player", "game", "link"], fetchCodes);
  watch(["player", "foreseen"], tellNews);
  watch(["player", "game", "outbox", "foreseen", "woundCodesFor"], render);
  setInterval(render, 1000);
}
