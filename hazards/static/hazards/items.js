// What an item in the bag does against a dose, and as a detector.
import {
  act,
  addItemAction,
  addItemNote,
  fill,
  gearFacts,
  giveUp,
  poll,
  showNews,
  state,
} from "../pda/toolkit.js";

const MOST_RESIST_PERCENT = 80;

/** @param {import("../pda/toolkit.js").BagSlot} entry */
async function use({ id, slot }) {
  await giveUp([id], async () => {
    const answer = await act(`inventory/${slot}/use?entry=${id}`);
    if (answer.ok) showNews(fill(gettext("Your dose is down to %(dose)s."), answer.body));
    return answer;
  });
  poll();
}

addItemNote(({ resistPercent }) => {
  const sum = state.inventory.reduce((total, one) => total + (one.resistPercent ?? 0), 0);
  const text = gettext(
    "While you carry it, you take %(own)s percent less dose. Your whole bag: %(all)s percent, of 80 at most.",
  );
  const [own, all] = [resistPercent, sum].map((percent) => Math.min(percent ?? 0, MOST_RESIST_PERCENT));
  return own > 0 && fill(text, { own, all });
});
addItemNote(
  ({ heals }) => Boolean(heals) && fill(gettext("Takes up to %(heals)s off your dose, once."), { heals }),
);
addItemNote((entry) => {
  const facts = gearFacts(entry).join(", ");
  return facts && fill(gettext("While you carry it: %(facts)s."), { facts });
});
addItemAction((entry) => {
  const label = gettext("Use");
  const hasDose = /** @type {any} */ (state.player)?.dose;
  const obstacle = hasDose ? null : { label, text: gettext("You have no dose to heal.") };
  return Boolean(entry.heals) && { label, run: () => use(entry), obstacle };
});
