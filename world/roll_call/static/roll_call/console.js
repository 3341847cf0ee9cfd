// What must not be forgotten once the game is over: who is still out, and the players' details.
import { addWarning, fill, h, may, read, slug, state, watch } from "../console/toolkit.js";

const POLL_MS = 5000;

let [out, isAsking] = [0, false];

async function count() {
  if (!state.game?.endedAt || !may("run") || isAsking) return;
  isAsking = true;
  out = (await read("roll-call"))?.onField ?? out;
  isAsking = false;
}

/** @param {string} page @param {string} label */
const linkTo = (page, label) => h("a", { href: `/admin/${page}/?_game=${slug}` }, label);

addWarning(
  () =>
    Boolean(state.game?.endedAt && out) &&
    fill(ngettext("%(count)s is still out.", "%(count)s are still out.", out), { count: out }),
  linkTo("roll-call", gettext("Roll call")),
);
addWarning(
  () =>
    Boolean(state.game?.endedAt && state.game.hasDetails && may("own") && !out) &&
    gettext("The server still holds the players' personal details. Erase them once you no longer need them."),
  linkTo("afterwards", gettext("Afterwards")),
);
watch(["game"], count);
setInterval(count, POLL_MS);
