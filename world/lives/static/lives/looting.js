// Looting the dead, by a scan of their PDA or by the code on it.
import {
  addEntryKind,
  addScannable,
  ask,
  askForCode,
  barred,
  fill,
  h,
  moneyText,
  onScan,
  photoOf,
  sendFromPhoto,
  showRefusal,
  state,
  submit,
} from "../pda/toolkit.js";
import { usesDeath } from "./hit.js";

const ROUTE = "life/loot";

/** @param {import("../pda/toolkit.js").Loot} loot */
export const lootText = ({ items, money }) =>
  [...items, ...(money ? [moneyText(money)] : [])].join(", ") || gettext("nothing");

/** @param {import("../pda/toolkit.js").Loot} taken */
const titleOf = (taken) => fill(gettext("You looted %(name)s"), { name: taken.victim });
/** @param {import("../pda/toolkit.js").Loot} taken */
const haulOf = (taken) => fill(gettext("You took: %(what)s"), { what: lootText(taken) });
/** @param {import("../pda/toolkit.js").Loot} taken */
const lateText = (taken) => `${titleOf(taken)}\n${haulOf(taken)}`;

/** @param {string} code */
async function loot(code) {
  const label = fill(gettext("Loot %(code)s"), { code });
  const answer = await submit({ kind: "loot", route: ROUTE, body: { code }, label, id: code });
  if (answer?.ok) ask({ title: titleOf(answer.body), content: [h("p", {}, haulOf(answer.body))] });
}

async function typeCode() {
  const obstacle = barred();
  if (obstacle) return showRefusal(obstacle.text);
  const code = await askForCode(gettext("Type a loot code"), gettext("It is on the dead player's PDA."));
  if (code) await loot(code);
}

export function startLooting() {
  addEntryKind("loot", { outcome: (taken, { isLate }) => (isLate ? lateText(taken) : "") });
  onScan("loot", (code, scanned) => {
    const photo = photoOf(scanned);
    return photo ? sendFromPhoto(photo, { route: ROUTE, body: { code }, outcome: lateText }) : loot(code);
  });
  addScannable({
    isInGame: () => usesDeath() && state.game?.hasLoot,
    typing: { label: gettext("Type a loot code"), start: typeCode },
  });
}
