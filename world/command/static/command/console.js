// Leaders, their pins, and reveals.
import {
  addKind,
  addPlayerPart,
  ask,
  byId,
  call,
  command,
  dropDown,
  fill,
  h,
  labelled,
  remove,
  state,
  teamsOf,
  timeText,
  watch,
} from "../console/toolkit.js";

/** @typedef {import("../console/toolkit.js").Row} Row */

/** @returns {{id: string, name: string}[]} */
const allTeams = () => state.game?.teams ?? [];
/** The card's button may be older than the row. @param {Row} player */
const present = (player) => state.rows.get(`player:${player.id}`) ?? player;

/** @param {Row} player */
async function reveal(player) {
  const [own] = teamsOf(player);
  const whole = own ? [{ id: "team", name: fill(gettext("All of %(name)s"), own) }] : [];
  const who = dropDown([{ id: "player", name: player.name }, ...whole]);
  const others = allTeams().filter((team) => team !== own);
  const boxes = others.map(({ id }) => h("input", { type: "checkbox", value: id, checked: true }));
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const check = () => boxes[0].setCustomValidity(ticked().length ? "" : gettext("Tick at least one team."));
  const minutes = h("input", { type: "number", min: 0.1, max: 1440, step: "any", value: 2, required: true });
  const content = [
    labelled(gettext("Who is shown"), who),
    h(
      "fieldset",
      { class: "team-choice", onchange: check },
      h("legend", {}, gettext("On the maps of")),
      ...others.map(({ name }, index) => h("label", { class: "urgent-choice" }, boxes[index], name)),
    ),
    labelled(gettext("Minutes"), minutes),
    h("p", {}, gettext("Those who are revealed are told.")),
  ];
  if (!(await ask({ title: gettext("Reveal"), content, agree: gettext("Reveal") }))) return;
  const shown = who.value === "team" ? { teamId: own.id } : { playerId: player.id };
  await call("POST", "reveals", {
    ...shown,
    toTeamIds: ticked(),
    seconds: Math.round(minutes.valueAsNumber * 60),
  });
}

/** @param {Row} player @param {boolean} leader */
const appoint = ({ id }, leader) => call("PATCH", `players/${id}`, { leader });
/** @param {Row} row */
const endButton = ({ id }) => command("run", gettext("End now"), () => call("DELETE", `reveals/${id}`));

addPlayerPart({
  card: (player) => ({
    facts: [player.leader && gettext("Leader")],
    actions: [
      Boolean(player.teamId && !player.leader) &&
        command("run", gettext("Make leader"), () => appoint(player, true)),
      Boolean(player.leader) && command("run", gettext("Dismiss as leader"), () => appoint(player, false)),
      allTeams().some(({ id }) => id !== player.teamId) &&
        command("run", gettext("Reveal"), () => reveal(present(player))),
    ],
  }),
});
addKind("pin", {
  color: "#f1f3f5",
  card: (pin) => ({
    facts: [fill(gettext("Leader %(name)s"), { name: pin.author })],
    actions: [command("run", gettext("Remove"), () => remove(pin, `pins/${pin.id}`), "danger")],
  }),
});
addKind("reveal", { layers: {}, card: (row) => ({ actions: [endButton(row)] }) });

const list = h("ul", { class: "rows" });
const section = h("section", { id: "reveals", hidden: true }, h("h2", {}, gettext("Revealed now")), list);
/** @type {Row[]} */
let listed = [];

function showTimes() {
  list.querySelectorAll("b").forEach((time, index) => (time.textContent = timeText(listed[index])));
}

/** @param {Row} row */
function line(row) {
  const to = teamsOf(row).map(({ name }) => name);
  return h("li", {}, h("span", {}, `${row.name} → ${to.join(", ")}`), h("b"), endButton(row));
}

byId("attention").after(section);
watch(["rows"], () => {
  const running = [...state.rows.values()].filter(({ kind }) => kind === "reveal");
  if (running.length === listed.length && running.every((row, index) => row === listed[index])) return;
  listed = running;
  section.hidden = !listed.length;
  list.replaceChildren(...listed.map(line));
  showTimes();
});
setInterval(showTimes, 1000);
