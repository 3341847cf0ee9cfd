// A basket's sums, at the prices of `GET traders/{id}`.

/**
 * @typedef {{itemId: string, name: string, rarity: string, pictureUrl: string | null, resistPercent: number, heals: number, price: number} & import("../pda/toolkit.js").Gear} Ware
 * @typedef {Ware & {count: number | null, restocksInSeconds: number | null}} Offer
 * @typedef {{questId: string, questTitle: string, itemId: string, name: string, missing: number, carried: number}} Delivery
 * @typedef {{money: number, freeSlots: number, stock: Offer[], buys: (Ware & {entryId: string, boughtHere: boolean})[], deliveries: Delivery[]}} Offers
 * @typedef {{sell: string[], buy: Record<string, number>}} Basket
 */

// The server's limit, on each side.
export const MOST_IN_A_BASKET = 100;

/** @returns {Basket} */
export const emptyBasket = () => ({ sell: [], buy: {} });

/** Without what has left the bag or the shelf. @param {Basket} basket @param {Offers} offers @returns {Basket} */
export function stillPossible({ sell, buy }, { buys, stock }) {
  const counts = stock.map(({ itemId, count }) => [itemId, Math.min(buy[itemId] ?? 0, count ?? Infinity)]);
  return {
    sell: sell.filter((id) => buys.some(({ entryId }) => entryId === id)),
    buy: Object.fromEntries(counts.filter(([, count]) => count)),
  };
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

/** What the player would be left with. @param {Basket} basket @param {Offers} offers */
export function outcomeOf({ sell, buy }, { money, freeSlots, buys, stock }) {
  const proceeds = sum(buys.filter(({ entryId }) => sell.includes(entryId)).map(({ price }) => price));
  const cost = sum(stock.map(({ itemId, price }) => price * (buy[itemId] ?? 0)));
  const bought = sum(Object.values(buy));
  return {
    balance: money + proceeds - cost,
    freeSlots: freeSlots + sell.length - bought,
    sold: sell.length,
    bought,
  };
}

/** @param {Basket} basket @param {Offers} offers */
export const tradeBody = (basket, offers) => ({
  sell: basket.sell,
  buy: Object.entries(basket.buy).map(([itemId, count]) => ({ itemId, count })),
  expectedBalance: outcomeOf(basket, offers).balance,
});
