// With no signal the PDA runs the rules itself, into `state.foreseen`. The server has the last word.
import {
  fill,
  followTrail,
  isLinked,
  isTrailWaiting,
  recall,
  remember,
  request,
  serverNow,
  showLoss,
  sinceReset,
  stamp,
  state,
  update,
  waiting,
  watch,
} from "../pda/toolkit.js";
import { knownHazards } from "./outlines.js";
import { follow, lifeFrom } from "./rules.js";

/** @typedef {import("./rules.js").Life & {taken: string[]}} Foreseen `taken` are the keys of outbox entries */

// The two clocks may differ by so much about a return.
const BLUR_MS = 5000;
const NOTICEABLE_DOSE = 10;

/** @type {Record<string, string>} */
const UNSEEN_DEATHS = {
  dose: gettext("Your dose was higher than your PDA could tell."),
  marshal: gettext("A marshal declared you dead."),
  emission: gettext("An emission caught you outside."),
};
/** @type {Record<string, string>} */
const SKIPPED = {
  PAUSED: gettext("The game was paused for some of that time."),
  GAME_OVER: gettext("The game was already over."),
  NOT_STARTED: gettext("The game had not started then."),
};

/** @type {Foreseen | null | undefined} Undefined until it is read from the storage. */
let life;
let isAsking = false;

const isPlaying = () => Boolean(state.game && !state.game.paused && !state.game.ended && !state.isEarly);
const lateDeeds = () => [...waiting("hit"), ...waiting("sign")].filter((entry) => entry.isLate);
/** How far the server's clock is ahead of that of `stamp()`. */
const ahead = () => serverNow() - stamp().at;

/** @param {string} kind */
const hazardsOf = (kind) =>
  knownHazards()
    .filter((one) => one.hazardKind === kind)
    .map((one) => ({ ...one, key: one.id }));

/** The dead have been told of hidden ones too. @returns {any[]} */
const bases = () => [
  ...new Map(
    [...hazardsOf("base"), ...(state.player?.death?.bases ?? [])].map((one) => [one.key, one]),
  ).values(),
];

/** @returns {import("./rules.js").Field} */
function field() {
  const game = /** @type {any} */ (state.game);
  const planned = game.plannedEmissions?.filter((/** @type {any} */ one) => one.deadly) ?? [];
  const times = [game.deadlyEmissionAt, ...planned.map((/** @type {any} */ one) => one.at)].filter(Boolean);
  return {
    // The server doses no trail in a hidden anomaly, whatever a detector showed.
    anomalies: hazardsOf("anomaly").filter((one) => !one.detected),
    shelters: hazardsOf("shelter"),
    bases: bases(),
    strikes: isPlaying() ? times.map((time) => Date.parse(time) - ahead()).sort((a, b) => a - b) : [],
    returnSeconds: game.hasBases ? null : (game.returnSeconds ?? null),
    lives: game.lives ?? null,
    bag: state.inventory,
    trusted: game.practice,
  };
}

/** From what the server last said. @param {number} at @returns {Foreseen} */
function begin(at) {
  const { dose = 0, deaths = 0, death: told } = state.player ?? {};
  const base = told?.bases.find(({ name }) => name === told.atBase)?.key ?? null;
  const returnsAt = told?.returnsAt ? Date.parse(told.returnsAt) - ahead() : null;
  const death = told ? { cause: told.cause, at, base, returnsAt } : null;
  update({ trailSkipped: [] });
  return { ...lifeFrom(at, { dose, deaths, death, inside: base ? { [base]: at } : {} }), taken: [] };
}

function show() {
  remember(sinceReset("foreseen"), life ?? null);
  if (!life) return update({ foreseen: null });
  const { dose, deaths, death } = life;
  const [told, lives] = [state.player, state.game?.lives];
  const shown = death && {
    cause: death.cause,
    livesLeft: lives ? Math.max(lives - deaths, 0) : null,
    returnsAt: death.returnsAt
      ? new Date(Math.floor((death.returnsAt + ahead()) / 100) * 100).toISOString()
      : null,
    atBase: bases().find(({ key }) => key === death.base)?.name ?? null,
    bases: bases(),
    loot: deaths === told?.deaths ? (told.death?.loot ?? null) : null,
  };
  const isNews =
    deaths !== told?.deaths || Boolean(shown) !== Boolean(told.death) || shown?.atBase !== told.death?.atBase;
  update({ foreseen: { dose: Math.floor(dose), deaths, death: shown, isNews } });
}

/** @param {{at: number, fix?: import("../pda/toolkit.js").Fix, hit?: boolean, sign?: string}} happening */
function take(happening) {
  life ??= begin(happening.at);
  follow(life, field(), happening);
}

/** @param {Foreseen} expected @param {any} told @returns {string | null} */
function difference(expected, told) {
  const due = expected.death?.returnsAt ?? expected.returnedAt;
  const isClose = expected.deaths === told.deaths && Math.abs(due - stamp().at) < BLUR_MS;
  const skipped = state.trailSkipped?.map((code) => SKIPPED[code]).find(Boolean);
  const changed = gettext("The game changed while you had no signal.");
  if (told.deaths > expected.deaths) {
    const why = UNSEEN_DEATHS[told.death?.cause] ?? changed;
    return `${told.alive ? gettext("You died, and are back already.") : gettext("You are dead.")} ${why}`;
  }
  if (told.deaths < expected.deaths) return `${gettext("You did not die.")} ${skipped ?? changed}`;
  if (told.alive && expected.death && !isClose)
    return `${gettext("You are back in the game.")} ${gettext("A marshal revived you, or your wait was shorter.")}`;
  if (!told.alive && !expected.death && !isClose)
    return `${gettext("You are still dead.")} ${skipped ?? gettext("Your wait did not count in full.")}`;
  if (!told.alive || Math.abs(told.dose - expected.dose) < NOTICEABLE_DOSE) return null;
  return `${fill(gettext("Your dose is %(dose)s."), told)} ${skipped ?? changed}`;
}

/** Once all that the foresight rests on has been judged. */
async function hearVerdict() {
  isAsking = true;
  const answer = await request("life").finally(() => (isAsking = false));
  if (!answer.ok || !life || !state.player || isTrailWaiting() || lateDeeds().length) return;
  follow(life, field(), { at: stamp().at });
  const text = difference(life, answer.body);
  if (text) showLoss(`${gettext("The server has ruled otherwise than your PDA.")}\n${text}`);
  life = null;
  update({ player: { ...state.player, spared: undefined, ...answer.body } });
  show();
}

function catchUp() {
  if (!state.game || !state.player) return;
  if (life === undefined) life = recall(sinceReset("foreseen"));
  for (const { key, kind, id, stamp } of lateDeeds().sort((one, other) => one.stamp.at - other.stamp.at)) {
    if (life?.taken.includes(key)) continue;
    take({ at: stamp.at, hit: kind === "hit", sign: kind === "sign" ? id?.split(" ")[0] : undefined });
    life?.taken.push(key);
  }
  // The dead need no fix for their wait to run out.
  if (isPlaying() && (life || (state.link === "offline" && state.player.death))) take({ at: stamp().at });
  if (!life) return;
  show();
  if (isLinked() && !isAsking && !isTrailWaiting() && !lateDeeds().length) hearVerdict();
}

followTrail(
  () => !state.isEarly && (state.game?.hasDeadlyEmission || knownHazards().length || state.game?.hasBases),
  (seen) => {
    if (life === undefined) catchUp();
    take(seen);
    show();
  },
);
watch(["player", "link", "outbox", "queued"], catchUp);
watch(["game"], () => {
  // Play was reset.
  if (life && !recall(sinceReset("foreseen"))) {
    life = null;
    show();
  }
});
setInterval(catchUp, 1000);
