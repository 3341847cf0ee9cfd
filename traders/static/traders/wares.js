// The rows of a basket and of a hand-over.
import { fill, gearFacts, h, itemPicture, moneyText } from "../pda/toolkit.js";
import { MOST_IN_A_BASKET } from "./basket.js";

/** @typedef {import("./basket.js").Basket} Basket */

/** @param {string | null} picture @param {string} name @param {(string | number | false | null)[]} facts */
const described = (picture, name, facts) => [
  itemPicture({ picture }),
  h("div", {}, h("b", {}, name), h("small", {}, facts.filter(Boolean).join(" · "))),
];

/**
 * @param {{id: string, name: string, rarity: string, picture: string | null}} entry
 * @param {string} fact
 * @param {boolean} checked
 * @param {(checked: boolean) => void} choose
 */
export function tickRow({ id, name, rarity, picture }, fact, checked, choose) {
  const box = h("input", { type: "checkbox", checked, "data-key": id });
  box.onchange = () => choose(box.checked);
  return h("label", { class: "ware", "data-rarity": rarity }, ...described(picture, name, [fact]), box);
}

/** @param {import("./basket.js").Offer} offer */
function supplyText({ count, restocksInSeconds }) {
  if (count !== 0) return count && fill(gettext("%(count)s in stock"), { count });
  if (!restocksInSeconds) return gettext("Sold out");
  return fill(gettext("Sold out, more in %(minutes)s min"), { minutes: Math.ceil(restocksInSeconds / 60) });
}

/** @param {import("./basket.js").Offer} offer @param {number} chosen @param {(count: number) => void} choose */
function countRow(offer, chosen, choose) {
  const { itemId, name, rarity, pictureUrl, price, count, heals, resistPercent } = offer;
  /** @param {string} sign @param {string} label @param {number} to */
  const step = (sign, label, to) => {
    const disabled = to < 0 || to > Math.min(count ?? Infinity, MOST_IN_A_BASKET);
    const names = { "aria-label": fill(label, { name }), "data-key": sign + itemId };
    return h(
      "button",
      { class: "button", type: "button", disabled, ...names, onclick: () => choose(to) },
      sign,
    );
  };
  const facts = [
    moneyText(price),
    supplyText(offer),
    heals && fill(gettext("heals %(heals)s"), { heals }),
    resistPercent && fill(gettext("protects by %(share)s"), { share: `${resistPercent}%` }),
    ...gearFacts(offer),
  ];
  const stepper = h(
    "span",
    { class: "stepper" },
    step("−", gettext("One less: %(name)s"), chosen - 1),
    h("output", {}, String(chosen)),
    step("+", gettext("One more: %(name)s"), chosen + 1),
  );
  return h("div", { class: "ware", "data-rarity": rarity }, ...described(pictureUrl, name, facts), stepper);
}

/** @param {string} heading @param {HTMLElement[]} rows @param {string} [ifNone] */
export function section(heading, rows, ifNone) {
  if (!rows.length && !ifNone) return [];
  return [h("h3", {}, heading), ...(rows.length ? rows : [h("p", { class: "dim" }, ifNone)])];
}

/** @param {import("./basket.js").Offers} offers @param {Basket} basket @param {(basket: Basket) => void} change */
export function basketRows({ buys, stock }, { sell, buy }, change) {
  /** @param {number} price @param {boolean} boughtHere */
  const fact = (price, boughtHere) =>
    `+${moneyText(price)}${boughtHere ? ` · ${gettext("bought here")}` : ""}`;
  const bids = buys.map(({ entryId: id, pictureUrl: picture, price, boughtHere, ...ware }) =>
    tickRow({ ...ware, id, picture }, fact(price, boughtHere), sell.includes(id), (checked) =>
      change({ buy, sell: checked ? [...sell, id] : sell.filter((other) => other !== id) }),
    ),
  );
  const wares = stock.map((offer) =>
    countRow(offer, buy[offer.itemId] ?? 0, (count) =>
      change({ sell, buy: { ...buy, [offer.itemId]: count } }),
    ),
  );
  return [
    ...section(gettext("Sell"), bids, gettext("Your bag is empty.")),
    ...section(gettext("Buy"), wares, gettext("This trader sells nothing.")),
  ];
}
