// The players whom a deadly emission could not place, for a GM to rule on.
import {
  addWarning,
  ask,
  button,
  call,
  closeDialog,
  fill,
  goTo,
  h,
  may,
  state,
  timeOfDay,
} from "../console/toolkit.js";

/** @typedef {import("../console/toolkit.js").Row} Row */

const MOST_NAMED = 8;
/** @type {Record<string, string>} */
const REASONS = {
  unseen: gettext("No position at all"),
  silent: gettext("No position at the time"),
  poor: gettext("GPS too unsure"),
  near: gettext("Close to a shelter"),
  unwarned: gettext("Outside, but may not have been warned"),
};

/** @param {Row[]} lives */
const namesOf = (lives) =>
  lives
    .slice(0, MOST_NAMED)
    .map(({ name }) => name)
    .join(", ") + (lives.length > MOST_NAMED ? `, … (${lives.length})` : "");

const spared = () =>
  [...state.rows.values()]
    .filter(
      (row) => row.kind === "life" && row.state === "spared" && state.rows.has(`player:${row.playerId}`),
    )
    .sort((one, other) => one.name.localeCompare(other.name));

function warning() {
  const lives = spared();
  if (!lives.length || state.game?.endedAt) return null;
  return fill(gettext("Spared by the emission, with no sure position (%(count)s): %(names)s"), {
    count: lives.length,
    names: namesOf(lives),
  });
}

/** @param {Row} life */
function answerOf({ answer }) {
  if (answer === null) return gettext("No answer yet");
  return answer ? gettext("Says: in a shelter") : gettext("Says: not in a shelter");
}

/** @param {Row} life @returns {HTMLElement | string} */
function lastSeen({ playerId }) {
  const key = `player:${playerId}`;
  const { place, seenAt } = state.rows.get(key) ?? {};
  if (!place) return "";
  const away = (/** @type {Row} */ row) => L.latLng(place).distanceTo(row.place ?? place);
  const [shelter] = [...state.rows.values()]
    .filter((row) => row.hazardKind === "shelter")
    .sort((a, b) => away(a) - away(b));
  const facts = {
    time: timeOfDay(seenAt ?? 0),
    name: shelter?.name,
    meters: shelter && Math.round(away(shelter)),
  };
  const text = shelter
    ? gettext("Seen at %(time)s, %(meters)s m from %(name)s")
    : gettext("Seen at %(time)s");
  /** @param {Event} event */
  function onclick(event) {
    event.preventDefault();
    closeDialog();
    goTo(key);
  }
  return h("a", { href: "#", onclick }, fill(text, facts));
}

function showList() {
  const lives = spared();
  const boxes = lives.map(
    () => /** @type {HTMLInputElement} */ (h("input", { type: "checkbox", hidden: !may("run") })),
  );
  /** @param {(life: Row) => boolean} fits */
  const tick = (fits) => () => lives.forEach((life, index) => (boxes[index].checked = fits(life)));
  const problem = h("p", { class: "errornote", hidden: true }, gettext("Tick the players first."));

  /** @param {boolean} dead */
  async function decide(dead) {
    const chosen = lives.filter((_life, index) => boxes[index].checked);
    problem.hidden = chosen.length > 0;
    if (!chosen.length) return;
    const title = fill(gettext("Declare %(name)s dead?"), { name: namesOf(chosen) });
    closeDialog();
    if (dead && !(await ask({ title, agree: gettext("Declare dead"), style: "danger" }))) return;
    await call("POST", "spared/decide", { playerIds: chosen.map((life) => life.playerId), dead });
  }

  const lines = lives.map((life, index) =>
    h(
      "li",
      {},
      h("label", {}, boxes[index], h("b", {}, life.name)),
      h("span", {}, `${REASONS[life.reason]}. ${answerOf(life)}.`),
      lastSeen(life),
    ),
  );
  const ticking = h(
    "div",
    { class: "actions" },
    button(
      gettext("Tick all"),
      tick(() => true),
    ),
    button(
      gettext("Tick those who said yes"),
      tick((life) => life.answer === true),
    ),
    button(
      gettext("Tick those who said no"),
      tick((life) => life.answer === false),
    ),
  );
  const deciding = h(
    "div",
    { class: "actions" },
    button(gettext("They survive"), () => decide(false), "primary"),
    button(gettext("They die"), () => decide(true), "danger"),
  );
  const list = h("ul", { class: "spared" }, ...lines);
  ask({
    title: gettext("Spared by the emission"),
    content: may("run") ? [ticking, list, problem, deciding] : [list],
  });
}

addWarning(warning, button(gettext("Show"), showList));
