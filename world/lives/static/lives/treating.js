// Wounded teammates, and treating them by a scan of their PDA or by the code on it.
import {
  addEntryKind,
  addItemAction,
  addItemNote,
  addScannable,
  addStrip,
  ask,
  askForCode,
  barred,
  buzz,
  clockText,
  closeDialog,
  fill,
  h,
  metersTo,
  onScan,
  photoOf,
  sendFromPhoto,
  showRefusal,
  stamp,
  state,
  submit,
  waiting,
  watch,
  wayTo,
} from "../pda/toolkit.js";
import { isWoundCode, keptCodes, receiptFor, tidy } from "./codes.js";
import { timeLeft } from "./wound-view.js";

const ROUTE = "life/treat";
const MOST_LISTED = 3;
// A photo that was read within this time is a scan of now.
const FRESH_PHOTO_MS = 20_000;

const medkits = () => state.inventory.filter(({ treatsWounds }) => treatsWounds);
const mayTreat = () => Boolean(state.game?.wounds && (!state.game.wounds.medicsOnly || state.player?.medic));
/** @param {{patient: string}} treatment */
const outcome = (treatment) => fill(gettext("You have treated %(patient)s."), treatment);

/** What the server would refuse, said before the wait. @returns {string | undefined} */
function obstacle() {
  if (!mayTreat()) return gettext("Only a medic can treat.");
  // Each treatment in the outbox will use one.
  const hasNone = state.game?.wounds.needsMedkit && medkits().length <= waiting("treat").length;
  return barred()?.text ?? (hasNone ? gettext("You need a medkit to treat a wound.") : undefined);
}

/** @returns {Promise<boolean>} whether they kept at it to the end */
async function hold() {
  const [seconds, began] = [state.game?.wounds.treatSeconds ?? 0, performance.now()];
  if (!seconds) return true;
  const [bar, left] = [
    h("progress", { max: seconds, value: 0, class: "treating" }),
    h("p", { class: "code-box" }, clockText(seconds)),
  ];
  const hint = h(
    "p",
    { class: "dim", "data-busy": true },
    gettext("Stay with them. If you close this, the treatment stops."),
  );
  const answer = ask({ title: gettext("Treating"), content: [left, bar, hint] });
  const timer = setInterval(() => {
    const passed = (performance.now() - began) / 1000;
    bar.setAttribute("value", String(passed));
    left.textContent = clockText(Math.max(seconds - passed, 0));
    if (obstacle() || passed >= seconds) closeDialog(!obstacle());
  }, 100);
  const isDone = await answer;
  clearInterval(timer);
  hint.remove();
  if (!isDone) showRefusal(obstacle() ?? gettext("The treatment was stopped."));
  return isDone;
}

/** @param {string} code */
async function showReceipt(code) {
  const receipt = await receiptFor(code);
  if (!receipt) return;
  const hint = gettext("If their PDA still says wounded, they tap “I was treated” and type this receipt.");
  const content = [h("p", { class: "code-box" }, receipt), h("p", { class: "dim" }, hint)];
  ask({ title: gettext("Treatment finished"), content });
}

/** @param {string} typed */
async function treat(typed) {
  const code = tidy(typed);
  if (waiting("treat").some(({ id }) => id === code)) return showReceipt(code);
  const refusal =
    obstacle() ?? (!isWoundCode(code) && gettext("That is not a wound code. Check each character."));
  if (refusal) return showRefusal(refusal);
  if (keptCodes()?.codes.some((own) => own.code === code))
    return showRefusal(gettext("You can treat only a teammate."));
  if (!(await hold())) return;
  buzz([200]);
  const label = fill(gettext("Treatment %(code)s"), { code });
  const sent = submit({ kind: "treat", route: ROUTE, body: { code }, label, id: code });
  // At once: on a poor link the answer may take longer than the patient has.
  await showReceipt(code);
  if ((await sent)?.ok === false) closeDialog();
}

async function typeCode() {
  const refusal = obstacle();
  if (refusal) return showRefusal(refusal);
  const code = await askForCode(gettext("Type a wound code"), gettext("It is on the wounded player's PDA."));
  if (code) await treat(code);
}

/** @returns {import("../pda/toolkit.js").Said | null} */
function describe() {
  const wounded = state.player?.woundedTeammates ?? [];
  if (!wounded.length || state.game?.ended) return null;
  const ways = wounded.slice(0, MOST_LISTED).map((one) => {
    const seen = state.teammates.find((/** @type {{id: string}} */ { id }) => id === one.id);
    const way = seen ? wayTo(seen, metersTo(seen)) : { text: one.name, bearing: undefined };
    const left = state.game?.paused ? gettext("Paused") : timeLeft(one.diesAt);
    return { ...way, text: `${way.text} · ${one.treatable ? left : gettext("cannot be treated")}` };
  });
  const title = fill(gettext("Wounded: %(count)s"), { count: wounded.length });
  return { title, lines: ways.map(({ text }) => text), bearing: ways[0].bearing, level: "warn" };
}

export function startTreating() {
  const button = h("button", { type: "button", class: "button", onclick: typeCode }, gettext("Treat"));
  const show = addStrip("wounded-teammates", button);
  let count = 0;
  function render() {
    show(describe());
    button.hidden = !mayTreat() || Boolean(barred());
    const now = state.player?.woundedTeammates?.length ?? 0;
    if (now > count) buzz([200, 100, 200]);
    count = now;
  }
  watch(["player", "game", "teammates", "foreseen"], render);
  setInterval(render, 1000);
  addEntryKind("treat", { outcome });
  onScan("treat", (code, scanned) => {
    const photo = photoOf(scanned);
    if (photo && stamp().at - photo.stamp.at > FRESH_PHOTO_MS)
      return sendFromPhoto(photo, { route: ROUTE, body: { code, fromPhoto: true }, outcome });
    return void treat(code);
  });
  addScannable({ isInGame: mayTreat, typing: { label: gettext("Type a wound code"), start: typeCode } });
  addItemNote(
    ({ treatsWounds }) =>
      treatsWounds && Boolean(state.game?.wounds) && gettext("Treats a wounded teammate, once."),
  );
  addItemAction(
    ({ treatsWounds }) => treatsWounds && mayTreat() && { label: gettext("Treat"), run: typeCode },
  );
}
