// Giving a player money, and taking it.
import { ask } from "../world/dialog.js";
import { fill, h } from "../world/dom.js";
import { call } from "./api.js";
import { labelled } from "./commands.js";
import { state } from "./state.js";

const MOST = 1_000_000_000;

/** @param {number} amount */
export const moneyText = (amount) =>
  `${amount.toLocaleString(document.documentElement.lang || undefined)} ${state.game?.currency || "¤"}`;

/** @param {string} id of a player. The card's button may be older than their row. */
export async function giveMoney(id) {
  const player = state.rows.get(`player:${id}`);
  const [name, money] = [player?.name ?? "", player?.money ?? 0];
  const amount = h("input", { type: "number", min: -money, max: MOST, required: true });
  const reason = h("input", { type: "text", maxlength: 200 });
  const content = [
    h("p", {}, fill(gettext("%(name)s has %(balance)s."), { name, balance: moneyText(money) })),
    labelled(gettext("Amount. With a minus, it is taken away."), amount),
    labelled(gettext("Reason, for the ledger"), reason),
  ];
  const title = gettext("Give money");
  if (await ask({ title, content, agree: title }))
    await call("POST", `players/${id}/money`, { amount: amount.valueAsNumber, reason: reason.value });
}
