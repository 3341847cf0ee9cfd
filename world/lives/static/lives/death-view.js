// What the dead see: why, the way back, and the code for a looter.
import {
  ask,
  askServerTime,
  buzz,
  clockText,
  closeDialog,
  fill,
  h,
  isLinked,
  metersTo,
  recall,
  remember,
  request,
  secondsUntil,
  showLoss,
  showNews,
  showQr,
  sinceReset,
  state,
  waiting,
  watch,
  addStrip,
  wayTo,
} from "../pda/toolkit.js";
import { livesText } from "./hit.js";
import { lootText } from "./looting.js";

/** @typedef {import("../pda/toolkit.js").Death} Death */

/** @type {Record<string, string>} */
const CAUSES = {
  dose: gettext("You are dead: the dose was too high"),
  hit: gettext("You are dead: you were hit"),
  marshal: gettext("You are dead: a marshal said so"),
  emission: gettext("You are dead: the emission caught you"),
};

const codeText = h("b");
const codeButton = h(
  "button",
  { type: "button", class: "button", onclick: showCode },
  gettext("Loot code"),
  codeText,
);
/** The code that the dialog shows. @type {string | null} */
let shown = null;

/** @param {string} code */
const grouped = (code) => `${code.slice(0, 4)}-${code.slice(4)}`;

/** Kept, so that it can be shown with no signal. @param {string} code @returns {Promise<string | null>} */
async function qrOf(code) {
  if (recall("lootQr")?.text.endsWith(code)) return recall("lootQr").qr;
  const answer = isLinked() && (await request("life/qr"));
  if (!answer || !answer.ok) return null;
  remember("lootQr", answer.body);
  return answer.body.text.endsWith(code) ? answer.body.qr : null;
}

async function showCode() {
  const code = state.player?.lootCode;
  const qr = code && (await qrOf(code));
  if (!code || code !== state.player?.lootCode || shown) return;
  const [title, hint] = [
    gettext("Loot code"),
    gettext("Show it to an enemy who searches you. It works once."),
  ];
  const typed = [h("p", { class: "code-box" }, grouped(code)), h("p", { class: "dim" }, hint)];
  shown = code;
  await (qr ? showQr({ title, qr, hint, code: grouped(code) }) : ask({ title, content: typed }));
  shown = null;
}

/** @param {string} moment */
function countdown(moment) {
  if (state.game?.paused) return gettext("Your wait goes on after the pause.");
  const seconds = secondsUntil(moment);
  if (seconds === null || seconds <= 0)
    return gettext("Your PDA needs signal to tell you when you are back.");
  return fill(gettext("You return in %(time)s."), { time: clockText(seconds) });
}

/** @param {Death} death @returns {{lines: (string | null)[], bearing?: number}} */
function wayBack({ livesLeft, returnsAt, atBase, bases }) {
  if (livesLeft === 0)
    return { lines: [gettext("You have no life left. Only a marshal can bring you back.")] };
  if (returnsAt) {
    const isDue = isLinked() && !state.game?.paused && (secondsUntil(returnsAt) ?? 0) <= 0;
    const stay = atBase && fill(gettext("Stay at %(name)s."), { name: atBase });
    return { lines: [stay, isDue ? gettext("You return in a moment.") : countdown(returnsAt)] };
  }
  const [base] = [...bases].sort((one, other) => metersTo(one) - metersTo(other) || 0);
  if (!base) return { lines: [] };
  const { text, bearing } = wayTo(base, metersTo(base));
  const advice = fill(gettext("Go to a base and wait there for %(time)s."), {
    time: clockText(base.waitSeconds),
  });
  return { lines: [advice, text], bearing };
}

/** @returns {import("../pda/toolkit.js").Said | null} */
function describe() {
  const [death, [hit]] = [state.player?.death, waiting("hit")];
  if (state.game?.ended) return null;
  if (death) {
    const { lines, bearing } = wayBack(death);
    const title = CAUSES[death.cause] ?? gettext("You are dead.");
    return { title, lines: [...lines, death.livesLeft ? livesText(death.livesLeft) : null], bearing };
  }
  if (!hit) return null;
  const lines = [hit.reason, gettext("The PDA keeps trying. Your wait to return starts once it arrives.")];
  return { title: gettext("You are hit: not sent yet"), lines, level: "warn" };
}

/** Each is told once, also across a reload. */
function tellNews() {
  if (!state.player) return;
  const { death, deaths = 0, lootCode } = state.player;
  const now = { deaths, dead: Boolean(death), looted: death?.loot ? deaths : 0 };
  const before = recall(sinceReset("life")) ?? { deaths, dead: false, looted: 0 };
  if (JSON.stringify(now) !== JSON.stringify(before)) remember(sinceReset("life"), now);
  if (now.dead !== before.dead) buzz([400, 100, 400]);
  if (before.dead && !death) showNews(gettext("You are back in the game."));
  if (death?.loot && now.looted !== before.looted) {
    const told = { name: death.loot.looter, what: lootText(death.loot) };
    showLoss(fill(gettext("%(name)s looted you and took: %(what)s"), told));
  }
  if (shown && shown !== lootCode) closeDialog();
  if (lootCode) qrOf(lootCode);
  if (death?.returnsAt) askServerTime();
}

export function startDeathView() {
  const show = addStrip("death", codeButton);
  function render() {
    show(describe());
    const code = state.player?.lootCode;
    codeButton.hidden = !code;
    if (code && codeText.textContent !== grouped(code)) codeText.textContent = grouped(code);
  }
  watch(["player", "link"], tellNews);
  watch(["player", "game", "outbox", "fix"], render);
  setInterval(render, 1000);
}
