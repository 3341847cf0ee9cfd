// The dead, and those whom a deadly emission spared, on the GM's console.
import {
  addKind,
  addPlayerPart,
  addWarning,
  ask,
  button,
  call,
  closeDialog,
  command,
  fill,
  goTo,
  h,
  may,
  redraw,
  state,
  timeText,
  watch,
} from "../console/toolkit.js";

/** @typedef {import("../console/toolkit.js").Row} Row */

const MOST_NAMED = 8;
const DEAD = { color: "#6b6b6b", edge: "#ff2d2d", label: gettext("Dead") };
/** @type {Record<string, string>} */
const CAUSES = {
  dose: gettext("Died of their dose."),
  hit: gettext("Said that they were hit."),
  marshal: gettext("Killed by a marshal."),
  emission: gettext("Killed by an emission."),
};

/** By the player's id. @type {Map<string, Row>} */
let lives = new Map();

const usesDeath = () => state.game?.hasDeath || state.game?.hasDeadlyEmission;
const spared = () => [...lives.values()].filter((life) => life.state === "spared");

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
    return { facts: [CAUSES[life.cause], wayBack(life), left], actions: [revive] };
  }
  return {
    facts: [life && gettext("The last deadly emission spared them: their position was not sure.")],
    actions: [Boolean(usesDeath()) && command("run", gettext("Declare dead"), () => kill(id, name))],
  };
}

function sparedText() {
  const names = spared().map((life) => life.name);
  if (!names.length || state.game?.endedAt) return null;
  const some = names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ", …" : "");
  return fill(gettext("Spared by the emission, with no sure position (%(count)s): %(names)s"), {
    count: names.length,
    names: some,
  });
}

async function showSpared() {
  const content = spared().map(({ name, playerId }) =>
    button(name, () => {
      closeDialog();
      goTo(`player:${playerId}`);
    }),
  );
  const question = {
    title: gettext("Spared by the emission"),
    content: [h("div", { class: "actions" }, ...content)],
  };
  if (await ask({ ...question, agree: may("run") ? gettext("Clear the list") : undefined }))
    await call("POST", "spared/clear");
}

/** A player's dot is drawn again when they die or return. */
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
  stateLabels: { dead: gettext("Dead"), spared: gettext("Spared by the emission") },
  card: (life) => card(life.playerId, life.name),
});
addPlayerPart({
  card: (player) => card(player.id, player.name),
  look: (player) => lives.get(player.id)?.state === "dead" && DEAD,
});
addWarning(sparedText, button(gettext("Show"), showSpared));
watch(["rows"], onRows);
