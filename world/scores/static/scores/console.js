// Giving a team points, and taking them.
import { addToolbarButton, ask, call, dropDown, h, labelled, state, watch } from "../console/toolkit.js";

const MOST = 1_000_000_000;

async function givePoints() {
  const team = dropDown(state.game?.teams ?? []);
  const amount = h("input", { type: "number", min: -MOST, max: MOST, required: true });
  const reason = h("input", { type: "text", maxlength: 200, required: true });
  const content = [
    labelled(gettext("Team"), team),
    labelled(gettext("Points. With a minus, they are taken away."), amount),
    labelled(gettext("Reason"), reason),
  ];
  const title = gettext("Give points");
  if (await ask({ title, content, agree: title }))
    await call("POST", `teams/${team.value}/points`, { amount: amount.valueAsNumber, reason: reason.value });
}

const button = addToolbarButton("give-points", gettext("Give points"), givePoints, "run");
watch(["game"], () => (button.hidden = !state.game?.teams?.length));
