// The basket on a trader's own phone, with a total that they may change.
import { fill, h } from "../console/toolkit.js";

/**
 * @typedef {{sell: string[], buy: {itemId: string, count: number}[], total: number}} Order
 * @typedef {{itemId: string, name: string, price: number, entryId: string, count: number | null}} Ware
 */

const MOST_MONEY = 1_000_000_000;
const MOST_OF_ONE = 100;

/**
 * @param {{name: string, money: number, freeSlots: number, stock: Ware[], buys: Ware[]}} offers
 * @param {string} currency
 * @param {Order | undefined} earlier to start from, as far as it can still be had
 * @param {(isReady: boolean) => unknown} onChange
 */
export function haggling(offers, currency, earlier, onChange) {
  /** @param {number} amount */
  const money = (amount) => `${amount} ${currency}`.trim();
  /** @param {Ware} ware */
  const most = ({ count }) => Math.min(count ?? MOST_OF_ONE, MOST_OF_ONE);
  /** @type {Map<Ware, number>} */
  const counts = new Map();
  for (const ware of offers.buys) counts.set(ware, Number(earlier?.sell.includes(ware.entryId) ?? 0));
  for (const ware of offers.stock)
    counts.set(
      ware,
      Math.min(most(ware), earlier?.buy.find((one) => one.itemId === ware.itemId)?.count ?? 0),
    );

  /** @param {Ware[]} wares */
  const taken = (wares) =>
    wares.map((one) => ({ ...one, count: counts.get(one) ?? 0 })).filter((one) => one.count);
  /** @param {Ware[]} wares @param {boolean} [isPriced] */
  const sum = (wares, isPriced) =>
    taken(wares).reduce((all, one) => all + one.count * (isPriced ? one.price : 1), 0);
  const listTotal = () => sum(offers.stock, true) - sum(offers.buys, true);

  const payer = h(
    "select",
    { "aria-label": gettext("Who pays"), onchange: check },
    h("option", { value: 1 }, gettext("They pay")),
    h("option", { value: -1 }, gettext("You pay")),
  );
  const amount = h("input", {
    id: "total",
    inputmode: "numeric",
    "aria-label": gettext("Total"),
    oninput: check,
  });
  const [note, problem] = [h("p", { class: "quiet" }), h("p", { class: "problem", role: "status" })];
  const total = () => Number(payer.value) * Number(amount.value);

  /** @param {number} value */
  function setTotal(value) {
    [payer.value, amount.value] = [value < 0 ? "-1" : "1", String(Math.abs(value))];
    check();
  }

  function whatIsWrong() {
    if (!/^\d+$/.test(amount.value.trim()) || Math.abs(total()) > MOST_MONEY)
      return gettext("The total must be a whole number, at most 1000000000.");
    if (total() > offers.money) return gettext("They do not have that much money.");
    const bought = sum(offers.stock);
    return bought && bought - sum(offers.buys) > offers.freeSlots
      ? gettext("That does not fit in their bag.")
      : "";
  }

  function check() {
    const list = listTotal();
    const text =
      list < 0 ? gettext("At list prices you pay %(money)s.") : gettext("At list prices they pay %(money)s.");
    note.textContent = `${fill(text, { money: money(Math.abs(list)) })} ${gettext("To haggle, change the total.")}`;
    problem.textContent = whatIsWrong();
    onChange(!problem.textContent && sum(offers.stock) + sum(offers.buys) > 0);
  }

  /** @param {Ware} ware @param {string} detail @param {...HTMLElement} controls */
  const row = (ware, detail, ...controls) => [
    h("span", {}, ware.name, h("small", { class: "quiet" }, detail)),
    ...controls,
  ];

  /** @param {Ware} ware */
  function sale(ware) {
    const box = h("input", { type: "checkbox", checked: Boolean(counts.get(ware)) });
    box.onchange = () => {
      counts.set(ware, Number(box.checked));
      setTotal(listTotal());
    };
    return h("label", { class: "ware" }, ...row(ware, money(ware.price), box));
  }

  /** @param {Ware} ware */
  function purchase(ware) {
    const shown = h("output", {}, String(counts.get(ware)));
    /** @param {string} sign @param {number} by */
    function step(sign, by) {
      function onclick() {
        counts.set(ware, Math.max(0, Math.min(most(ware), (counts.get(ware) ?? 0) + by)));
        shown.value = String(counts.get(ware));
        setTotal(listTotal());
      }
      return h(
        "button",
        { type: "button", "aria-label": `${sign} ${ware.name}`, disabled: !most(ware), onclick },
        sign,
      );
    }
    const left =
      ware.count === null ? "" : ` · ${fill(gettext("In stock: %(count)s"), { count: ware.count })}`;
    return h(
      "div",
      { class: "ware" },
      ...row(ware, money(ware.price) + left, step("−", -1), shown, step("+", 1)),
    );
  }

  /** @param {string} heading @param {HTMLElement[]} rows */
  const list = (heading, rows) =>
    h(
      "div",
      {},
      h("h3", {}, heading),
      ...(rows.length ? rows : [h("p", { class: "quiet" }, gettext("Nothing"))]),
    );
  const element = h(
    "div",
    { class: "haggle" },
    h("p", {}, fill(gettext("Their balance: %(money)s"), { money: money(offers.money) })),
    list(gettext("They sell, from their bag"), offers.buys.map(sale)),
    list(gettext("They buy, from your stock"), offers.stock.map(purchase)),
    h("div", { class: "pair" }, payer, amount),
    note,
    problem,
  );

  /** @returns {Order} */
  const order = () => ({
    sell: taken(offers.buys).map((one) => one.entryId),
    buy: taken(offers.stock).map(({ itemId, count }) => ({ itemId, count })),
    total: total(),
  });
  const terms = () => ({
    id: "",
    currency,
    trader: offers.name,
    gives: taken(offers.buys),
    gets: taken(offers.stock),
    total: total(),
  });

  // What was haggled for one basket is no price for a smaller one.
  const wanted = earlier?.buy.reduce((all, one) => all + one.count, earlier.sell.length);
  setTotal(earlier && wanted === sum(offers.stock) + sum(offers.buys) ? earlier.total : listTotal());
  return { element, order, terms };
}
