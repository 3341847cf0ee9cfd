// Traders on the GM's console.
import { addKind, call, command, editLink, fill, move, remove } from "../console/toolkit.js";

addKind("trader", {
  color: "#ffd43b",
  card(trader) {
    const route = `traders/${trader.id}`;
    return {
      facts: [
        fill(gettext("Pays %(share)s of an item's value"), { share: `${trader.buyPercent}%` }),
        ...trader.stock.map(describe),
      ],
      actions: [
        trader.stock.some((/** @type {Line} */ line) => line.left !== line.count) &&
          command("run", gettext("Restock now"), () => call("POST", `${route}/restock`)),
        command("run", gettext("Move"), () => move(trader, route, ["latitude", "longitude"])),
        editLink(trader),
        command("own", gettext("Remove"), () => remove(trader, route), "danger"),
      ],
    };
  },
});

/** @typedef {{item: string, price: number, left: number | null, count: number | null}} Line */

/** @param {Line} line */
function describe({ item, price, left, count }) {
  if (left === null || count === null) return fill(gettext("%(item)s for %(price)s"), { item, price });
  return fill(gettext("%(item)s for %(price)s: %(left)s of %(count)s left"), { item, price, left, count });
}
