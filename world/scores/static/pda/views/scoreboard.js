// The scores of teams and players. Loaded only in a game that shows them, and read only while looked at.
import { h } from "../../world/dom.js";
import { request } from "../connection/api.js";
import { scoreText } from "../money.js";
import { addTab, showTab } from "../screen/tabs.js";
import { playerId, state, watch } from "../state.js";

const PODIUM = "M3 20v-8h6v8M9 20V5h6v15M15 20v-5h6v5M2 20h20";
const REFRESH_MS = 30_000;

/** @typedef {{id: string, name: string, rank: number, score: number, color?: string, holds?: string[]}} Standing */

const { tab, view } = addTab("scores", gettext("Scores"), PODIUM);
const [status, lists] = [h("p", { role: "status" }), h("div", { class: "standings" })];
let latestQuestion = 0;

/** @param {string} title @param {Standing[]} standings @param {string | undefined} ownId */
function list(title, standings, ownId) {
  const lines = standings.map(({ id, name, rank, score, color, holds }) => {
    const dot = color && h("i");
    if (dot) dot.style.background = color;
    const cells = [
      h("b", {}, String(rank)),
      dot,
      h("span", {}, name, holds && h("small", {}, `⚑ ${holds.join(", ")}`)),
      h("b", {}, scoreText(score, state.game?.rankBy)),
    ];
    return h("li", { "aria-current": String(id === ownId) }, ...cells);
  });
  return lines.length ? [h("h2", {}, title), h("ol", { class: "card" }, ...lines)] : [];
}

async function refresh() {
  if (view.hidden || document.hidden) return;
  const question = ++latestQuestion;
  const answer = await request("scoreboard");
  if (question !== latestQuestion) return;
  if (!answer.ok) {
    status.textContent = lists.firstChild
      ? gettext("No connection. These scores may be out of date.")
      : answer.message;
    return;
  }
  const { teams, players, ended, provisional } = answer.body;
  const results = provisional ? gettext("Results (provisional)") : gettext("Final results");
  status.textContent = ended ? results : gettext("Scores so far");
  const own = players.find((/** @type {Standing} */ one) => one.id === playerId);
  lists.replaceChildren(
    ...list(gettext("Teams"), teams, own?.teamId),
    ...list(gettext("Best players"), players, playerId),
  );
}

view.append(status, lists);
tab.addEventListener("click", refresh);
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, REFRESH_MS);
watch(["game", "player", "link"], () => {
  showTab("scores", Boolean(state.game?.scoreboardShown));
  refresh();
});
