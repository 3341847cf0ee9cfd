// Looting the dead, by a scan of their PDA or by the code on it.
import {
  act,
  addScannable,
  ask,
  askForCode,
  barred,
  fill,
  h,
  moneyText,
  onScan,
  poll,
  showRefusal,
  state,
} from "../pda/toolkit.js";
import { usesDeath } from "./hit.js";

/** @param {import("../pda/toolkit.js").Loot} loot */
export const lootText = ({ items, money }) =>
  [...items, ...(money ? [moneyText(money)] : [])].join(", ") || gettext("nothing");

/** @param {string} code */
async function loot(code) {
  const answer = await act("life/loot", { code });
  if (!answer.ok) return;
  poll();
  const title = fill(gettext("You looted %(name)s"), { name: answer.body.victim });
  ask({ title, content: [h("p", {}, fill(gettext("You took: %(what)s"), { what: lootText(answer.body) }))] });
}

async function typeCode() {
  const obstacle = barred();
  if (obstacle) return showRefusal(obstacle.text);
  const code = await askForCode(gettext("Type a loot code"), gettext("It is on the dead player's PDA."));
  if (code) await loot(code);
}

export function startLooting() {
  onScan("loot", loot);
  addScannable({
    isInGame: () => usesDeath() && state.game?.hasLoot,
    typing: { label: gettext("Type a loot code"), start: typeCode },
  });
}
