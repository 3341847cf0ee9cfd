// The taker's side of a hand-over: see what it is, then accept.
import {
  NO_ANSWER,
  addScannable,
  askForCode,
  fill,
  h,
  moneyText,
  onScan,
  poll,
  request,
  send,
  showNotice,
  showRefusal,
  state,
  whyNot,
  withRetries,
} from "../pda/toolkit.js";
import { obstacleOf, openDesk, unsureText } from "./desk.js";
import { offersHandovers } from "./giving.js";

/** @param {number} count */
function lackOfRoom(count) {
  const missing = count + state.inventory.length - (state.game?.inventorySlots ?? 0);
  if (!count || missing <= 0) return null;
  return obstacleOf(fill(gettext("Your bag is too full. Slots to free first: %(missing)s."), { missing }));
}

/** @param {string} code */
async function look(code) {
  const seen = await withRetries(() => send("handovers/look", { code }));
  if (!seen?.ok) return showRefusal(seen?.message ?? gettext("No signal. Try again in a moment."));
  /** @type {{giver: string, items: {name: string}[], money: number}} */
  const { giver, items, money } = seen.body;
  const parts = [...items.map(({ name }) => name), ...(money ? [moneyText(money)] : [])];
  let isUnsure = false;

  async function press() {
    const answer = await request("handovers/accept", { code });
    poll();
    isUnsure = !answer.ok && answer.code === NO_ANSWER;
    if (!answer.ok) return (desk.isOpen() ? desk.say : showRefusal)(isUnsure ? unsureText() : answer.message);
    desk.close();
    showNotice(fill(gettext("%(name)s has given you: %(what)s."), { name: giver, what: parts.join(", ") }));
  }

  const desk = openDesk({
    title: fill(gettext("%(name)s offers you"), { name: giver }),
    standing: () =>
      isUnsure
        ? { label: gettext("Try again"), obstacle: null }
        : { label: gettext("Accept"), obstacle: whyNot() ?? lackOfRoom(items.length) },
    press,
  });
  desk.show(parts.map((part) => h("p", { class: "ware" }, h("b", {}, part))));
}

async function typeCode() {
  const code = await askForCode(
    gettext("Type a hand-over's code"),
    gettext("It is under the giver's QR code."),
  );
  if (code) await look(code);
}

onScan("handover", look);
addScannable({
  isInGame: offersHandovers,
  typing: { label: gettext("Type a hand-over's code"), start: typeCode },
});
