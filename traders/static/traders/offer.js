// A person plays the trader: the player shows their badge, and answers the offer.
import {
  addTexts,
  ask,
  byId,
  closeDialog,
  fill,
  h,
  keepBadge,
  poll,
  request,
  showBadge,
  showNews,
  showNotice,
  showObstacle,
  showRefusal,
  state,
  watchObstacles,
  whyNot,
} from "../pda/toolkit.js";
import { termsView } from "./terms.js";

// An offer comes up under a finger that was on its way to something else, such as the last offer.
const SETTLING_MS = 1200;
// With no socket, it is asked for this often, for so long after the badge was shown.
const POLL_MS = 2000;
const AT_COUNTER_MS = 3 * 60_000;

/** @type {{id: string, confirm: HTMLButtonElement, line: HTMLElement} | null} */
let showing = null;
let [knownId, answeredId, badgeShownAt] = ["", "", 0];

/** @returns {import("./terms.js").Terms | undefined} */
const openOffer = () => /** @type {any} */ (state.player)?.offer;

/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick, style = "") =>
  h("button", { type: "button", class: `button ${style}`, onclick }, label);

const badge = button(gettext("Show my badge to a trader"), () => {
  badgeShownAt = Date.now();
  showBadge(gettext("The trader scans this. Nothing moves until you confirm the offer here."));
});
const reopen = button(gettext("See the trader's offer"), () => show(), "primary");

/** @param {string} id @param {"confirm" | "decline"} verb */
async function answer(id, verb) {
  answeredId = id;
  closeDialog();
  const answered = await request(`deals/${id}/${verb}`, {});
  if (!answered.ok) showRefusal(answered.message);
  else if (verb === "confirm") showNotice(gettext("The deal is done."));
  poll();
}

async function show(isChanged = false) {
  const offer = openOffer();
  if (!offer) return;
  const confirm = button(gettext("Confirm the deal"), () => answer(offer.id, "confirm"), "primary");
  confirm.disabled = true;
  setTimeout(() => (confirm.disabled = false), SETTLING_MS);
  const mine = { id: offer.id, confirm, line: h("p") };
  const content = [
    ...(isChanged ? [h("p", { class: "obstacle" }, gettext("The offer has changed. Read it again."))] : []),
    ...termsView(offer, [gettext("You give"), gettext("You get")]),
    mine.line,
    confirm,
    button(gettext("Decline"), () => answer(offer.id, "decline"), "danger"),
  ];
  const closed = ask({ title: fill(gettext("Offer from %(name)s"), { name: offer.trader }), content });
  showing = mine;
  showObstacle(whyNot(), mine.line, [confirm]);
  await closed;
  if (showing === mine) showing = null;
}

function render() {
  const [game, id] = [/** @type {any} */ (state.game), openOffer()?.id ?? ""];
  badge.hidden = !(game?.hasCounter && game.hasTraders);
  if (!badge.hidden) keepBadge();
  reopen.hidden = !id;
  const [earlierId, wasUnanswered] = [knownId, Boolean(knownId) && knownId !== answeredId];
  knownId = id;
  if (id && id !== earlierId) show(wasUnanswered);
  else if (!id && wasUnanswered) {
    if (showing) closeDialog();
    showNews(gettext("That offer no longer stands."));
  } else if (showing) showObstacle(whyNot(), showing.line, [showing.confirm]);
}

addTexts({ "A trader has made a deal with your card.": gettext("A trader has made a deal with your card.") });
Object.assign(badge, { id: "trader-badge" });
reopen.toggleAttribute("data-urgent", true);
byId("view-more").prepend(badge);
document.querySelector("#view-map .controls")?.prepend(reopen);
watchObstacles([], render);
setInterval(() => (knownId || Date.now() - badgeShownAt < AT_COUNTER_MS) && poll(), POLL_MS);
