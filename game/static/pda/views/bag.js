import { byId, fill, h } from "../../world/dom.js";
import { act } from "../connection/api.js";
import { giveUp, startBagNews } from "../bag-news.js";
import { ask, closeDialog } from "../../world/dialog.js";
import { poll } from "../connection/link.js";
import { whyNot } from "../obstacles.js";
import { registered } from "../registry.js";
import { showTab } from "../screen/tabs.js";
import { state, watch } from "../state.js";

/** @typedef {import("../types").BagSlot} BagSlot */

// A bag of 500 need not show them all.
const MOST_EMPTY_SHOWN = 24;

/** For a system to add to. It lies above the slots. */
export const bagActions = h("div", { id: "bag-actions" });

/** @param {string} rarity */
function rarityName(rarity) {
  /** @type {Record<string, string>} */
  const names = {
    common: gettext("Common"),
    uncommon: gettext("Uncommon"),
    rare: gettext("Rare"),
    epic: gettext("Epic"),
    legendary: gettext("Legendary"),
  };
  return names[rarity];
}

/** @param {{picture: string | null}} item */
export function itemPicture({ picture }) {
  return picture ? h("img", { class: "item-picture", src: picture, alt: "" }) : h("span", { class: "gem" });
}

/** @param {import("../registry.js").ItemAction} action */
function actionView({ label, run, obstacle }) {
  if (obstacle) return h("p", { class: "obstacle" }, obstacle.text);
  const onclick = () => {
    closeDialog();
    run();
  };
  return h("button", { class: "button primary", type: "button", onclick }, label);
}

/** @param {BagSlot} entry */
async function inspect(entry) {
  const facts = fill(gettext("%(rarity)s, worth %(value)s"), {
    rarity: rarityName(entry.rarity),
    value: entry.value,
  });
  const obstacle = whyNot();
  const notes = [
    entry.found === false && gettext("Received, not found: it does not count as a find."),
    ...registered.itemNotes.map((note) => note(entry)),
  ];
  const actions = obstacle ? [] : registered.itemActions.flatMap((action) => action(entry) || []);
  const content = [
    h("p", {}, facts),
    ...notes.flatMap((note) => (note ? h("p", {}, note) : [])),
    ...actions.map(actionView),
    obstacle
      ? h("p", { class: "obstacle" }, obstacle.text)
      : h("p", { class: "dim" }, gettext("What you discard is gone for good. Quest progress stays.")),
  ];
  const agree = obstacle ? undefined : gettext("Discard");
  if (await ask({ title: entry.name, content, agree, style: "danger" })) {
    await giveUp([entry.id], () => act(`inventory/${entry.slot}/discard?entry=${entry.id}`));
    poll();
  }
}

/** @param {number} slot @param {BagSlot | undefined} entry */
function slotView(slot, entry) {
  const number = h("small", {}, String(slot));
  if (!entry) return h("div", { class: "slot" }, number);
  const attributes = {
    class: "slot",
    type: "button",
    "data-rarity": entry.rarity,
    onclick: () => inspect(entry),
  };
  return h("button", attributes, number, itemPicture(entry), entry.name);
}

/** A snapshot stored by an older version does not say whether there are items. */
const canHoldAnything = () =>
  state.game?.hasItems !== false ||
  state.inventory.length > 0 ||
  (state.game.hasMoney && bagActions.children.length > 0);

function render() {
  showTab("bag", Boolean(state.game && canHoldAnything()));
  if (!state.game) return;
  const [used, size] = [state.inventory.length, state.game.inventorySlots];
  const bySlot = new Map(state.inventory.map((entry) => [entry.slot, entry]));
  const shown = Math.max(Math.min(size, used + MOST_EMPTY_SHOWN), ...bySlot.keys());
  const slots = Array.from({ length: shown }, (_, index) => slotView(index + 1, bySlot.get(index + 1)));
  byId("bag-count").textContent = `${used}/${size}`;
  byId("view-bag").replaceChildren(
    h("h2", {}, fill(gettext("Bag: %(used)s of %(size)s slots"), { used, size })),
    h(
      "p",
      { class: "dim" },
      used ? gettext("Tap an item to see or discard it.") : gettext("What you find goes here."),
    ),
    ...(bagActions.children.length ? [bagActions] : []),
    h("div", { class: "slots" }, ...slots),
  );
}

export function startBag() {
  watch(["inventory", "game", "lateParts"], render);
  startBagNews();
}
