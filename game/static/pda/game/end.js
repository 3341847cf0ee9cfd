// The end of the game, and the player's result.
import { fill } from "../../world/dom.js";
import { request } from "../connection/api.js";
import { recall, remember } from "../storage/memory.js";
import { scoreText } from "../money.js";
import { isLinked } from "../obstacles.js";
import { addBanner, addBar } from "../registry.js";
import { state, watch } from "../state.js";

// A GM may still correct a bag, or remove a player.
const REFRESH_MS = 30_000;

/** @typedef {{rank: number, score: number, playerCount: number, provisional?: boolean}} Result */

/** @type {Result | null} */
let result = null;
let latestQuestion = 0;

/** @param {Result | null} value */
function keep(value) {
  result = value;
  remember("result", value);
}

async function refresh() {
  const question = ++latestQuestion;
  if (state.game && !state.game.ended && result) keep(null);
  if (!state.game?.ended || !isLinked()) return;
  const answer = await request("result");
  if (answer.ok && question === latestQuestion) keep(answer.body);
}

function describeResult() {
  if (!result) return !isLinked() && gettext("Your result comes when you have a signal.");
  const { provisional, rank, playerCount } = result;
  const figures = { rank, playerCount, score: scoreText(result.score, state.game?.rankBy) };
  const text = fill(gettext("Your result: rank %(rank)s of %(playerCount)s, with %(score)s."), figures);
  return provisional ? `${text} ${gettext("This result is provisional.")}` : text;
}

export function startEnding() {
  result = recall("result");
  addBar(
    () =>
      state.game?.ended && {
        label: gettext("Game over"),
        text: gettext("The game is over."),
        isLasting: true,
      },
  );
  addBanner(() => state.game?.ended && gettext("The game is over."));
  addBanner(() => state.game?.ended && describeResult());
  watch(["game", "player", "inventory", "link"], refresh);
  setInterval(refresh, REFRESH_MS);
}
