// "Are you OK?", and signing out of the field. Both wait in the outbox with no signal.
import {
  addEntryKind,
  addStrip,
  ask,
  buzz,
  byId,
  h,
  isLinked,
  recall,
  remember,
  request,
  state,
  submit,
  waiting,
  watch,
  withdraw,
} from "../pda/toolkit.js";

const REMIND_MS = 15_000;

/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick) => h("button", { type: "button", class: "button", onclick }, label);

/** @param {string} state @param {string} label */
function report(state, label) {
  waiting("presence").forEach(withdraw);
  return submit({ kind: "presence", route: "presence", body: { state }, label });
}

async function signOut() {
  const title = gettext("I have left the field");
  const content = [
    h("p", {}, gettext("The marshals will no longer look for you. Say this only once you are safely out.")),
  ];
  if (await ask({ title, content, agree: title })) await report("left", title);
}

const isAsked = () => Boolean(state.player?.askedAt);
const hasAnswered = () => waiting("ok").some(({ id }) => id === state.player?.askedAt);

const [okText, backText] = [gettext("I'm OK"), gettext("I'm back on the field")];
const okButton = button(okText, () => {
  const { askedAt } = state.player ?? {};
  submit({ kind: "ok", route: "roll-call/answer", body: { askedAt }, label: okText, id: askedAt });
});
const backButton = button(gettext("I'm back"), () => report("on-field", backText));
const outButton = button(gettext("I have left"), signOut);
const underMore = button(gettext("I have left the field"), signOut);
const show = addStrip("roll-call", okButton, backButton, outButton);

/** @returns {[import("../pda/toolkit.js").Said | null, HTMLElement?]} */
function describe() {
  const unsent = gettext("Not sent yet: the marshals do not know.");
  const [said] = waiting("presence").filter(({ isLate }) => isLate);
  if (said) return [{ title: said.label, lines: [unsent], level: "warn" }];
  if (isAsked() && hasAnswered()) return [{ title: okText, lines: [unsent], level: "warn" }];
  if (isAsked())
    return [{ title: gettext("Are you OK?"), lines: [gettext("If you need help, press SOS.")] }, okButton];
  if (state.player?.signedOut)
    return [{ title: gettext("You are signed out of the field."), lines: [], level: "good" }, backButton];
  const title = gettext("Tell us when you are safely off the field.");
  return state.game?.ended && !state.game.practice
    ? [{ title, lines: [], level: "warn" }, outButton]
    : [null];
}

function render() {
  const [said, offered] = describe();
  show(said);
  for (const one of [okButton, backButton, outButton]) one.hidden = one !== offered;
  underMore.hidden = Boolean(state.player?.signedOut);
}

let remindedAt = -Infinity;
function remind() {
  if (!isAsked() || hasAnswered() || performance.now() - remindedAt < REMIND_MS) return;
  remindedAt = performance.now();
  buzz([300, 100, 300, 100, 300]);
}

let isTelling = false;
async function tellOfSelfTest() {
  if (!state.isSelfTestPassed || !isLinked() || isTelling || recall("ready")) return;
  isTelling = true;
  if ((await request("presence", { state: "ready" })).ok) remember("ready", true);
  isTelling = false;
}

byId("sign-out").before(underMore);
addEntryKind("ok", {
  outcome: () => gettext("The marshals know that you are OK."),
  urgent: true,
  quiet: true,
});
addEntryKind("presence", {
  outcome: ({ state }) =>
    state === "left" ? gettext("The marshals know that you have left.") : gettext("You are on the field."),
  urgent: true,
  quiet: true,
});
watch(["player", "game", "outbox"], render);
watch(["isSelfTestPassed", "link"], tellOfSelfTest);
setInterval(remind, 1000);
