// The giver's side of a hand-over. Its code lasts when the dialog is closed, and through a reload.
import {
  act,
  addItemAction,
  bagActions,
  byId,
  clockText,
  closeDialog,
  fill,
  h,
  isLinked,
  moneyText,
  poll,
  recall,
  remember,
  request,
  showNews,
  showQr,
  state,
  watch,
  whyNot,
} from "../pda/toolkit.js";
import { obstacleOf, openDesk } from "./desk.js";
import { tickRow } from "./wares.js";

const LIFETIME_MS = 5 * 60_000;
const ASK_MS = 2000;

export const offersHandovers = () => state.game?.hasTraders || state.game?.handovers;

/** @returns {{id: string, code: string, qr: string, what: string, endsAt: number} | null} */
const openOffer = () => recall("handover");

/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick) => h("button", { class: "button", type: "button", onclick }, label);

const [card, countdown] = [h("div", { class: "handover" }), h("p", { class: "sums" })];
let [isShowing, isAsking] = [false, false];

/** @param {string[]} chosen ids of entries */
function choose(chosen) {
  const box = h("input", {
    type: "number",
    inputmode: "numeric",
    min: 0,
    placeholder: "0",
    class: "code-box",
  });
  const carried = () => state.inventory.filter(({ id }) => chosen.includes(id));
  const money = () => (box.validity.valid ? Number(box.value) : NaN);

  function flaw() {
    if (Number.isNaN(money())) return obstacleOf(gettext("Type a whole number."));
    return money() > (state.player?.money ?? 0) ? obstacleOf(gettext("There is not enough money.")) : null;
  }

  async function press() {
    if (flaw()) return;
    const parts = [...carried().map(({ name }) => name), money() && moneyText(money())];
    const answer = await request("handovers", { entryIds: carried().map(({ id }) => id), money: money() });
    if (!answer.ok) return desk.say(answer.message);
    const what = parts.filter(Boolean).join(", ");
    remember("handover", { ...answer.body, what, endsAt: Date.now() + LIFETIME_MS });
    drawCard();
    if (desk.isOpen()) showCode();
  }

  const desk = openDesk({
    title: gettext("Hand over"),
    standing: () => ({
      label: gettext("Show the code"),
      obstacle: whyNot() ?? flaw(),
      isEmpty: !carried().length && !money(),
    }),
    press,
  });
  const rows = state.inventory.map((entry) =>
    tickRow(entry, "", chosen.includes(entry.id), (checked) => {
      chosen = checked ? [...chosen, entry.id] : chosen.filter((id) => id !== entry.id);
      desk.say("");
    }),
  );
  box.oninput = () => desk.say("");
  const balance = state.player?.money ?? 0;
  const purse = h(
    "label",
    {},
    fill(gettext("Money, of your %(amount)s"), { amount: moneyText(balance) }),
    box,
  );
  const choices = balance ? [purse, ...rows] : rows;
  desk.show(choices.length ? choices : [gettext("You have nothing to hand over.")]);
}

function tick() {
  const offer = openOffer();
  if (!offer) return;
  const time = clockText((offer.endsAt - Date.now()) / 1000);
  countdown.textContent = isLinked() ? fill(gettext("%(time)s left"), { time }) : gettext("No connection.");
}

async function showCode() {
  const offer = openOffer();
  if (!offer) return drawCard();
  const hint = fill(gettext("Whoever scans or types this gets: %(what)s. Until then it stays yours."), offer);
  const closed = showQr({ title: gettext("Hand over"), qr: offer.qr, code: offer.code, hint });
  byId("dialog").querySelector(".code-box")?.after(countdown);
  byId("dialog")
    .querySelector(".choices")
    ?.append(button(gettext("Take back"), cancel));
  tick();
  isShowing = true;
  await closed;
  isShowing = false;
}

/** @param {string} id @param {{state: string, takenBy?: string, secondsLeft?: number}} told */
function hear(id, told) {
  const offer = openOffer();
  if (offer?.id !== id) return;
  if (told.state === "open")
    return remember("handover", { ...offer, endsAt: Date.now() + (told.secondsLeft ?? 0) * 1000 });
  remember("handover", null);
  if (isShowing) closeDialog();
  drawCard();
  poll();
  if (told.takenBy)
    showNews(fill(gettext("%(name)s has taken: %(what)s."), { ...offer, name: told.takenBy }));
  else showNews(gettext("The hand-over is off. Nothing was passed on."));
}

async function cancel() {
  const id = openOffer()?.id;
  closeDialog();
  const answer = id && (await act(`handovers/${id}/cancel`));
  if (answer && answer.ok) hear(id, answer.body);
}

async function askAfterIt() {
  const id = openOffer()?.id;
  // Another tab has heard the end of it.
  if (!id && isShowing) closeDialog();
  drawCard();
  if (!id || isAsking || document.hidden) return;
  isAsking = true;
  const answer = await request(`handovers/${id}`);
  isAsking = false;
  if (answer.ok) hear(id, answer.body);
  else if (answer.status === 404) hear(id, { state: "cancelled" });
}

function drawCard() {
  const offer = openOffer();
  card.hidden = !offer && !offersHandovers();
  if (card.dataset.offer === (offer?.id ?? "")) return;
  card.dataset.offer = offer?.id ?? "";
  if (!offer) return card.replaceChildren(button(gettext("Hand over"), () => choose([])));
  card.replaceChildren(
    h("p", {}, fill(gettext("Waiting to be taken: %(what)s"), offer)),
    button(gettext("Show the code"), showCode),
    button(gettext("Take back"), cancel),
  );
}

addItemAction(
  ({ id }) => offersHandovers() && !openOffer() && { label: gettext("Hand over"), run: () => choose([id]) },
);
bagActions.append(card);
watch(["game"], drawCard);
setInterval(tick, 250);
setInterval(askAfterIt, ASK_MS);
