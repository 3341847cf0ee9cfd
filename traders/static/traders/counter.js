// The page of a person who plays a trader: scan, build the basket, offer it, and see what comes of it.
import { ask, button, byId, call, clockText, fill, h, read, scanPlayer, slug } from "../console/toolkit.js";
import { haggling } from "./counter-basket.js";
import { termsView } from "./terms.js";

/**
 * @typedef {{ticket: string, byCard: boolean, playerName: string, offers: any}} Customer
 * @typedef {import("./terms.js").Terms & {state: string, secondsLeft: number, problem: string | null, money: number}} Deal
 */

const POLL_MS = 1000;
const [REMEMBERED, OPEN_OFFER] = [`counter ${slug}`, `open offer ${slug}`];

const currency = byId("console").dataset.currency ?? "";
const chosen = /** @type {HTMLSelectElement} */ (byId("trader"));
let [isBusy, watchedId] = [false, ""];

/** @param {string} name @param {import("./terms.js").Terms} terms */
const sides = (name, terms) =>
  termsView(terms, [fill(gettext("%(name)s gives"), { name }), fill(gettext("%(name)s gets"), { name })]);

/** @param {string} id */
function showOnly(id) {
  for (const one of ["welcome", "customer", "waiting"]) byId(one).hidden = one !== id;
  scrollTo(0, 0);
}

/** One request at a time, so that a double tap sends one. @param {string} route @param {object} body */
async function post(route, body) {
  if (isBusy) return null;
  isBusy = true;
  const answer = await call("POST", `counter/${route}`, body);
  isBusy = false;
  return answer;
}

/** @param {import("../console/toolkit.js").Shown} shown */
async function identify(shown) {
  const customer = await post("scan", { traderId: chosen.value, ...shown });
  if (!customer) return;
  byId("outcome").hidden = true;
  serve(customer);
}

/** @param {Customer} customer @param {import("./counter-basket.js").Order} [earlier] */
function serve(customer, earlier, news = "") {
  const name = customer.playerName;
  const send = button(customer.byCard ? gettext("Make the deal") : gettext("Offer it"), offer, "primary");
  const basket = haggling(customer.offers, currency, earlier, (isReady) => (send.disabled = !isReady));

  async function offer() {
    if (isBusy) return;
    const [order, content] = [basket.order(), sides(name, basket.terms())];
    const title = gettext("The card pays at once. Is this agreed?");
    if (customer.byCard && !(await ask({ title, content, agree: gettext("Make the deal") }))) return;
    const deal = await post("deals", { ticket: customer.ticket, ...order });
    if (deal) follow(customer, order, deal);
    else lookAgain(customer, order);
  }

  const how = customer.byCard
    ? gettext("By card: the deal happens at once.")
    : gettext("By badge: they confirm on their PDA.");
  byId("customer").replaceChildren(
    h("h2", {}, name),
    h("p", { class: news ? "problem" : "quiet", role: "status" }, news || how),
    basket.element,
    h(
      "div",
      { class: "pair" },
      button(gettext("Cancel"), () => showOnly("welcome")),
      send,
    ),
  );
  showOnly("customer");
}

/** @param {Customer} customer @param {import("./counter-basket.js").Order} order */
async function lookAgain(customer, order, news = "") {
  const fresh = await call("POST", "counter/look", { ticket: customer.ticket });
  serve(fresh ?? customer, order, news);
}

/** @param {Deal} deal */
function whyOver({ state, problem }) {
  if (state === "declined") return gettext("They declined.");
  if (state === "lapsed") return gettext("They did not answer in time.");
  if (state === "failed") return fill(gettext("The deal fell through: %(why)s"), { why: problem ?? "" });
  return gettext("The offer was withdrawn.");
}

/** @param {Customer} customer @param {import("./counter-basket.js").Order} order @param {Deal} deal */
async function follow(customer, order, deal) {
  const [name, clock] = [customer.playerName, h("p", { class: "quiet" })];

  /** @param {Deal | null} now */
  function take(now) {
    if (watchedId !== deal.id) return;
    clock.textContent = now
      ? fill(gettext("The offer lapses in %(time)s."), { time: clockText(now.secondsLeft) })
      : gettext("No answer from the server. They may have confirmed already.");
    if (!now || now.state === "open") return;
    watchedId = "";
    sessionStorage.removeItem(OPEN_OFFER);
    if (now.state !== "done") return lookAgain(customer, order, whyOver(now));
    const balance = fill(gettext("Their balance: %(money)s"), { money: `${now.money} ${currency}`.trim() });
    byId("outcome").replaceChildren(
      h("h2", {}, `✓ ${gettext("The deal is done.")}`),
      ...sides(name, now),
      h("p", {}, balance),
    );
    byId("outcome").hidden = false;
    showOnly("welcome");
  }

  const withdraw = async () => take(await post(`deals/${deal.id}/withdraw`, {}));
  byId("waiting").replaceChildren(
    h("h2", {}, fill(gettext("Waiting for %(name)s to confirm"), { name })),
    ...sides(name, deal),
    clock,
    button(gettext("Withdraw or change the offer"), withdraw),
  );
  showOnly("waiting");
  watchedId = deal.id;
  // The player can still confirm it after a reload.
  sessionStorage.setItem(OPEN_OFFER, JSON.stringify([customer, order, deal]));
  take(deal);
  while (watchedId === deal.id) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    take(await read(`counter/deals/${deal.id}`));
  }
}

const last = localStorage.getItem(REMEMBERED);
if (last && [...chosen.options].some(({ value }) => value === last)) chosen.value = last;
chosen.addEventListener("change", () => localStorage.setItem(REMEMBERED, chosen.value));
byId("scan-customer").addEventListener("click", () => scanPlayer(identify));
const [customer, order, deal] = JSON.parse(sessionStorage.getItem(OPEN_OFFER) ?? "[]");
if (deal)
  call("GET", `counter/deals/${deal.id}`).then((now) =>
    now ? follow(customer, order, now) : sessionStorage.removeItem(OPEN_OFFER),
  );
