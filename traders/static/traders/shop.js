// A visit to a trader: the offers, the basket and deliveries.
import {
  NO_ANSWER,
  currentFix,
  fill,
  giveUp,
  h,
  metersTo,
  moneyText,
  poll,
  reach,
  request,
  showNotice,
  showRefusal,
  state,
  watch,
  whyNot,
} from "../pda/toolkit.js";
import { MOST_IN_A_BASKET, emptyBasket, outcomeOf, stillPossible, tradeBody } from "./basket.js";
import { obstacleOf, openDesk, unsureText } from "./desk.js";
import { basketRows, section } from "./wares.js";

/**
 * @typedef {import("../pda/toolkit.js").Marker} Marker
 * @typedef {object} Visit
 * @property {Marker} trader
 * @property {import("./basket.js").Basket} basket
 * @property {import("./basket.js").Offers} [offers]
 * @property {ReturnType<typeof tradeBody>} [unanswered] sent again just as it was, so that it keeps its key
 * @property {number} reads
 * @property {import("./desk.js").Desk} desk
 */

const REACH_METERS = 20;
// Others buy too, and no message says so.
const REREAD_MS = 15_000;

/** @type {Map<string, Visit>} A basket outlasts its dialog, which a GM's message may close. */
const visits = new Map();

/** With the same allowance for a poor fix as any other reach. */
export const tradersReach = () => reach() - (state.game?.pickupRadiusMeters ?? 0) + REACH_METERS;

/** @param {string} id */
export function whyNoTrade(id) {
  const trader = state.markers.get(id);
  if (!trader) return obstacleOf(gettext("This trader is no longer here."));
  const way = { meters: Math.ceil(metersTo(trader)), reach: Math.floor(tradersReach()) };
  const tooFar = obstacleOf(fill(gettext("You are %(meters)s m away. Get within %(reach)s m."), way));
  return whyNot({ fix: true }) ?? (metersTo(trader) > tradersReach() ? tooFar : null);
}

/** @param {ReturnType<typeof outcomeOf>} outcome */
function flawOf({ balance, freeSlots, sold, bought }) {
  if (balance < 0)
    return obstacleOf(fill(gettext("You are %(amount)s short."), { amount: moneyText(-balance) }));
  if (bought && freeSlots < 0)
    return obstacleOf(gettext("That does not fit in your bag. Sell something, or buy less."));
  return Math.max(sold, bought) > MOST_IN_A_BASKET
    ? obstacleOf(gettext("That is too much for one trade."))
    : null;
}

/** @param {Visit} visit @returns {import("./desk.js").Standing} */
function standing({ trader, basket, offers, unanswered }) {
  if (unanswered) return { label: gettext("Try again"), obstacle: null, isFrozen: true };
  const [label, obstacle] = [gettext("Trade"), whyNoTrade(trader.id)];
  if (!offers) return { label, obstacle, isEmpty: true };
  const outcome = outcomeOf(basket, offers);
  const isEmpty = !outcome.sold && !outcome.bought;
  const money = moneyText(offers.money) + (isEmpty ? "" : ` → ${moneyText(outcome.balance)}`);
  const slots = fill(gettext("Free slots: %(count)s"), { count: outcome.freeSlots });
  return { label, obstacle: obstacle ?? flawOf(outcome), isEmpty, summary: `${money}\n${slots}` };
}

/** @param {Visit} visit @param {import("./basket.js").Delivery} delivery */
function deliveryRow(visit, { questId, questTitle, itemId, name, missing, carried }) {
  const facts = fill(gettext("%(quest)s: %(missing)s wanted, you carry %(carried)s"), {
    quest: questTitle,
    missing,
    carried,
  });
  const isOwn = visit.offers?.buys.some((one) => one.itemId === itemId && one.boughtHere);
  const note = isOwn && h("small", {}, gettext("What was bought here does not count as a delivery."));
  const onclick = () => visit.desk.run(() => deliver(visit, questId));
  return h(
    "div",
    { class: "ware" },
    h("div", {}, h("b", {}, name), h("small", {}, facts), note),
    h("button", { class: "button", type: "button", disabled: !carried, onclick }, gettext("Deliver")),
  );
}

/** @param {Visit} visit */
function draw(visit) {
  const { offers, desk } = visit;
  if (!offers) return desk.show([gettext("Asking for the offers…")]);
  visit.basket = stillPossible(visit.basket, offers);
  const deliveries = offers.deliveries.map((one) => deliveryRow(visit, one));
  const rows = basketRows(offers, visit.basket, (basket) => {
    visit.basket = basket;
    desk.say("");
    draw(visit);
  });
  desk.show([...section(gettext("For your quests"), deliveries), ...rows]);
}

/** @param {Visit} visit */
async function reread(visit) {
  if (!visit.desk.isOpen() || visit.unanswered) return;
  const read = ++visit.reads;
  const answer = await request(`traders/${visit.trader.id}`);
  if (read !== visit.reads || visit.unanswered) return;
  if (!answer.ok) return void (visit.offers || visit.desk.show([answer.message]));
  const [before, now] = [visit.offers, answer.body];
  if (JSON.stringify(before) === JSON.stringify(now)) return;
  const asked = before && tradeBody(stillPossible(visit.basket, before), before);
  visit.offers = now;
  draw(visit);
  const hasChanged = JSON.stringify(asked) !== JSON.stringify(tradeBody(visit.basket, now));
  if (hasChanged && (asked?.sell.length || asked?.buy.length))
    visit.desk.say(gettext("Something has changed. Check the basket again."));
}

/** @param {Visit} visit @param {string} text */
async function refused(visit, text) {
  await reread(visit);
  if (visit.desk.isOpen()) visit.desk.say(text);
  else showRefusal(text);
}

/** @param {Visit} visit */
async function trade(visit) {
  const fix = currentFix();
  if (!visit.offers || !(fix || visit.unanswered)) return;
  const body = (visit.unanswered ??= tradeBody(visit.basket, visit.offers));
  const answer = await giveUp(body.sell, () =>
    request(`traders/${visit.trader.id}/trade`, { ...body, ...fix }),
  );
  poll();
  if (!answer.ok && [NO_ANSWER, "RATE_LIMITED"].includes(answer.code)) return refused(visit, unsureText());
  visit.unanswered = undefined;
  if (!answer.ok) return refused(visit, answer.message);
  // The bag and the balance tell their own news.
  visits.delete(visit.trader.id);
  visit.desk.close();
}

/** @param {Visit} visit @param {string} questId */
async function deliver(visit, questId) {
  const obstacle = whyNoTrade(visit.trader.id);
  if (obstacle) return visit.desk.say(obstacle.text);
  const answer = await request(`traders/${visit.trader.id}/deliver`, { questId, ...currentFix() });
  poll();
  if (!answer.ok) return refused(visit, answer.code === NO_ANSWER ? unsureText() : answer.message);
  visit.desk.close();
  showNotice(fill(gettext("Delivered to %(name)s."), { name: visit.trader.name }));
}

/** From any distance. @param {Marker} trader */
export function visitTrader(trader) {
  const earlier = visits.get(trader.id) ?? { trader, basket: emptyBasket(), reads: 0 };
  const desk = openDesk({ title: trader.name, standing: () => standing(visit), press: () => trade(visit) });
  /** @type {Visit} */
  const visit = Object.assign(earlier, { trader, desk });
  visits.set(trader.id, visit);
  draw(visit);
  if (visit.unanswered) desk.say(unsureText());
  reread(visit);
}

const rereadOpen = () => visits.forEach(reread);
watch(["inventory", "player", "link"], rereadOpen);
setInterval(rereadOpen, REREAD_MS);
