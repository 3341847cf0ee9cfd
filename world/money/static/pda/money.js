// The balance, and news of what comes and goes. A game with no money shows neither.
import { byId, fill } from "../world/dom.js";
import { recall, remember } from "./storage/memory.js";
import { showNews } from "./screen/notices.js";
import { sinceReset, state, watch } from "./state.js";

/** @param {number} amount */
export const moneyText = (amount) =>
  `${amount.toLocaleString(document.documentElement.lang || undefined)}\u00a0${state.game?.currency || "¤"}`;

/** @param {number} score @param {string | undefined} rankBy */
export function scoreText(score, rankBy) {
  if (rankBy === "money") return moneyText(score);
  if (rankBy === "finds") return fill(gettext("%(value)s in finds"), { value: score });
  return fill(gettext("%(xp)s XP"), { xp: score });
}

function render() {
  if (!state.player) return;
  const money = state.player.money ?? 0;
  byId("player-money").textContent = state.game?.hasMoney ? moneyText(money) : "";
  const change = money - (recall(sinceReset("money")) ?? money);
  remember(sinceReset("money"), money);
  if (!change) return;
  const text =
    change > 0
      ? gettext("+%(amount)s. You have %(balance)s.")
      : gettext("−%(amount)s. You have %(balance)s.");
  showNews(fill(text, { amount: moneyText(Math.abs(change)), balance: moneyText(money) }));
}

export const startMoney = () => watch(["game", "player"], render);
