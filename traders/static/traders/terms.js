// Exactly what a deal moves. The trader and the player read the same lines.
import { h } from "../world/dom.js";

/**
 * @typedef {{name: string, count: number}} Line
 * @typedef {{id: string, trader: string, gives: Line[], gets: Line[], total: number, currency: string}} Terms
 */

/** @param {string} heading @param {Line[]} lines @param {number} money @param {string} currency */
function side(heading, lines, money, currency) {
  const texts = lines.map(({ name, count }) => `${count} × ${name}`);
  if (money > 0) texts.push(currency ? `${money} ${currency}` : `${gettext("Money")}: ${money}`);
  if (!texts.length) texts.push(gettext("Nothing"));
  return h("div", {}, h("p", { class: "dim" }, heading), ...texts.map((text) => h("h3", {}, text)));
}

/** @param {Terms} terms @param {[gives: string, gets: string]} headings */
export const termsView = ({ gives, gets, total, currency }, headings) => [
  side(headings[0], gives, total, currency),
  side(headings[1], gets, -total, currency),
];
