// Asks a player whom a deadly emission could not place, unless their trail or a sign is about to tell.
import { addEntryKind, addStrip, fill, h, state, submit, timeOf, waiting, watch } from "../pda/toolkit.js";

/** @param {boolean} sheltered */
function answerButton(sheltered) {
  const label = gettext("Your answer about the emission");
  const onclick = () =>
    submit({
      kind: "spared",
      route: "spared/answer",
      body: { sheltered, at: state.player?.spared?.at },
      label,
      id: "answer",
    });
  return h(
    "button",
    { type: "button", class: "button", onclick },
    sheltered ? gettext("Yes") : gettext("No"),
  );
}

const show = addStrip("spared", answerButton(true), answerButton(false));

addEntryKind("spared", { outcome: () => gettext("Thank you. A game master will decide.") });
watch(["player", "game", "outbox", "foreseen"], () => {
  const { spared } = state.player ?? {};
  if (!spared || spared.answer !== null || state.foreseen || state.game?.ended || waiting("spared").length)
    return show(null);
  const title = fill(gettext("An emission struck at %(time)s. Were you in a shelter?"), {
    time: timeOf(spared.at),
  });
  show({ title, lines: [], level: "warn" });
});
