// The wounded and the dead on the GM's console.
import {
  addKind,
  addPlayerPart,
  ask,
  call,
  command,
  fill,
  redraw,
  state,
  timeOfDay,
  timeText,
  watch,
} from "../console/toolkit.js";

/** @typedef {import("../console/toolkit.js").Row} Row */

const DEAD = { color: "#6b6b6b", edge: "#ff2d2d", label: gettext("Dead") };
const WOUNDED = { edge: "#ff2d2d", label: gettext("Wounded") };
/** @type {Record<string, typeof WOUNDED>} */
const LOOKS = { dead: DEAD, wounded: WOUNDED };
/** @type {Record<string, string>} */
const CAUSES = {
  dose: gettext("Died of their dose."),
  hit: gettext("Said that they were hit."),
  bleeding: gettext("Bled out."),
  marshal: gettext("Killed by a marshal."),
  emission: gettext("Killed by an emission."),
};

/** By the player's id. @type {Map<string, Row>} */
let lives = new Map();

const usesDeath = () => state.game?.hasDeath || state.game?.hasDeadlyEmission;

/** @param {Row} life */
function wayBack(life) {
  if (life.livesLeft === 0) return gettext("No life left.");
  if (!life.timerAt) return gettext("Must go to a base.");
  return [life.base, fill(gettext("Returns in %(time)s."), { time: timeText(life) })]
    .filter(Boolean)
    .join(": ");
}

/** @param {string} id @param {string} name */
async function kill(id, name) {
  const title = fill(gettext("Declare %(name)s dead?"), { name });
  if (await ask({ title, agree: gettext("Declare dead"), style: "danger" }))
    await call("POST", `players/${id}/kill`);
}

/** @param {string} id of a player @param {string} name @returns {import("../console/toolkit.js").Card} */
function card(id, name) {
  const life = lives.get(id);
  if (life?.state === "dead") {
    const left = life.livesLeft > 0 && fill(gettext("Lives left: %(count)s"), { count: life.livesLeft });
    const revive = command("run", gettext("Revive"), () => call("POST", `players/${id}/revive`));
    const when = fill(gettext("Time of death: %(time)s"), { time: timeOfDay(life.diedAt) });
    return { facts: [when, CAUSES[life.cause], wayBack(life), left], actions: [revive] };
  }
  if (life?.state === "wounded")
    return {
      facts: [fill(gettext("Bleeds out in %(time)s."), { time: timeText(life) })],
      actions: [
        command("run", gettext("Treat"), () => call("POST", `players/${id}/revive`)),
        command("run", gettext("Declare dead"), () => kill(id, name)),
      ],
    };
  return {
    facts: [life && gettext("The last deadly emission spared them: their position was not sure.")],
    actions: [Boolean(usesDeath()) && command("run", gettext("Declare dead"), () => kill(id, name))],
  };
}

/** A player's dot is drawn again when their state changes. */
function onRows() {
  const before = lives;
  const rows = [...state.rows.values()].filter(
    (row) => row.kind === "life" && state.rows.has(`player:${row.playerId}`),
  );
  lives = new Map(rows.map((life) => [life.playerId, life]));
  for (const id of new Set([...before.keys(), ...lives.keys()]))
    if (before.get(id)?.state !== lives.get(id)?.state) redraw(`player:${id}`);
}

addKind("life", {
  layers: {},
  stateLabels: { wounded: WOUNDED.label, dead: gettext("Dead"), spared: gettext("Spared by the emission") },
  card: (life) => card(life.playerId, life.name),
});
addPlayerPart({
  card: (player) => card(player.id, player.name),
  look: (player) => LOOKS[lives.get(player.id)?.state ?? ""] ?? false,
});
watch(["rows"], onRows);
