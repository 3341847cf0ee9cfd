// What the dead see: why, the way back, and the code for a looter.
import {
  ask,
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
  serverNow,
  showLoss,
  showNews,
  showQr,
  sinceReset,
  state,
  watch,
  addStrip,
  wayTo,
} from "../pda/toolkit.js";
import { grouped, isHitOnItsWay, lifeNow, livesText, usesDeath } from "./hit.js";
import { lootText } from "./looting.js";

/** @typedef {import("../pda/toolkit.js").Death} Death */

/** @type {Record<string, string>} */
const CAUSES = {
  dose: gettext("You are dead: the dose was too high"),
  hit: gettext("You are dead: you were hit"),
  bleeding: gettext("You are dead: you bled out"),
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
let isFetching = false;

/** Their place in the storage. An undone death may use a code up, and so moves those that follow. */
const lootCodes = () => sinceReset(["loot codes", state.player?.skippedCodes].filter(Boolean).join(" "));

/** Of this death or, fetched ahead, of one that the server has yet to hear of. @returns {string | null} */
function lootCode() {
  const life = lifeNow();
  if (!life?.death || life.death.loot) return null;
  if (life.deaths === state.player?.deaths) return state.player.lootCode;
  return recall(lootCodes())?.[life.deaths]?.text.split("=").pop() ?? null;
}

/** Kept, so that it can be shown with no signal. */
async function fetchCode() {
  const { player, game } = state;
  if (!player || !usesDeath() || !game?.hasLoot || !isLinked() || isFetching) return;
  const [death, kept] = [player.deaths + Number(!player.lootCode), recall(lootCodes()) ?? {}];
  if (kept[death]) return;
  const name = lootCodes();
  isFetching = true;
  const answer = await request(`life/qr?ahead=${!player.lootCode}`).finally(() => (isFetching = false));
  // The answer is of another death if one came in between.
  if (answer.ok && state.player?.deaths === player.deaths) remember(name, { [death]: answer.body });
}

async function showCode() {
  const code = lootCode();
  if (!code || shown) return;
  const kept = recall(lootCodes())?.[lifeNow()?.deaths ?? 0];
  const qr = kept?.text.endsWith(code) && kept.qr;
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
  const seconds = (Date.parse(moment) - serverNow()) / 1000;
  if (seconds <= 0) return gettext("You return in a moment.");
  return fill(gettext("You return in %(time)s."), { time: clockText(seconds) });
}

/** @param {Death} death @returns {{lines: (string | null)[], bearing?: number}} */
function wayBack({ livesLeft, returnsAt, atBase, bases }) {
  if (livesLeft === 0)
    return { lines: [gettext("You have no life left. Only a marshal can bring you back.")] };
  if (returnsAt) {
    const stay = atBase && fill(gettext("Stay at %(name)s."), { name: atBase });
    return { lines: [stay, countdown(returnsAt)] };
  }
  const [base] = [...bases].sort((one, other) => metersTo(one) - metersTo(other) || 0);
  if (!base) return { lines: [] };
  const { text, bearing } = wayTo(base, metersTo(base));
  const advice = fill(gettext("Go to a base and wait there for %(time)s."), {
    time: clockText(base.waitSeconds),
  });
  const waves =
    base.waveSeconds && fill(gettext("Waves leave every %(time)s."), { time: clockText(base.waveSeconds) });
  return { lines: [advice, waves || null, text], bearing };
}

/** @returns {import("../pda/toolkit.js").Said | null} */
function describe() {
  const death = lifeNow()?.death;
  const doubt = state.foreseen?.isNews && gettext("Not confirmed yet");
  if (state.game?.ended) return null;
  if (death) {
    const { lines, bearing } = wayBack(death);
    const title = CAUSES[death.cause] ?? gettext("You are dead.");
    const lives = death.livesLeft ? livesText(death.livesLeft) : null;
    return { title, lines: [...lines, lives, doubt], bearing, level: doubt ? "warn" : "bad" };
  }
  if (isHitOnItsWay()) return { title: gettext("You are hit: not sent yet"), lines: [], level: "warn" };
  return doubt && !lifeNow()?.wound
    ? { title: `${gettext("You are back in the game.")} ${doubt}`, lines: [], level: "good" }
    : null;
}

/** Each is told once, also across a reload. */
function tellNews() {
  const life = lifeNow();
  if (!life) return;
  const { death, deaths = 0 } = life;
  const now = { deaths, dead: Boolean(death), looted: death?.loot ? deaths : 0 };
  const before = recall(sinceReset("life")) ?? { deaths, dead: false, looted: 0 };
  if (JSON.stringify(now) !== JSON.stringify(before)) remember(sinceReset("life"), now);
  if (now.dead !== before.dead) buzz([400, 100, 400]);
  if (before.dead && !death && !state.foreseen) showNews(gettext("You are back in the game."));
  if (death?.loot && now.looted !== before.looted) {
    const told = { name: death.loot.looter, what: lootText(death.loot) };
    showLoss(fill(gettext("%(name)s looted you and took: %(what)s"), told));
  }
  if (shown && shown !== lootCode()) closeDialog();
  fetchCode();
}

export function startDeathView() {
  const show = addStrip("death", codeButton);
  function render() {
    show(describe());
    const code = lootCode();
    codeButton.hidden = !code;
    if (code && codeText.textContent !== grouped(code)) codeText.textContent = grouped(code);
  }
  watch(["player", "game", "link", "foreseen"], tellNews);
  watch(["player", "game", "outbox", "foreseen", "fix"], render);
  setInterval(render, 1000);
}
