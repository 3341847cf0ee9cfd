// Players on the console's map.
import { ask } from "../world/dialog.js";
import { fill, h } from "../world/dom.js";
import { call, slug } from "./api.js";
import { cardLink, dropDown, grantItem, labelled, takeItem } from "./commands.js";
import { sendMessage } from "./messages.js";
import { giveMoney, moneyText } from "./money.js";
import { addKind, command, editLink, may } from "./registry.js";
import { state } from "./state.js";
import { allTeams } from "./teams.js";

const LOW_BATTERY_PERCENT = 15;

/** @param {string} id of a player. The card's button may be older than their row. */
async function changeTeam(id) {
  const team = dropDown([...allTeams(), { id: "", name: gettext("No team") }]);
  Object.assign(team, { required: false, value: state.rows.get(`player:${id}`)?.teamId ?? "" });
  const title = gettext("Change team");
  const content = [
    labelled(gettext("Team"), team),
    h("p", {}, gettext("Points stay with the team that they were won for.")),
  ];
  if (await ask({ title, content, agree: title }))
    await call("PATCH", `players/${id}`, { teamId: team.value || null });
}

/** @param {import("./state.js").Row} row */
function batteryFact({ batteryPercent: percent, charging }) {
  if (typeof percent !== "number") return false;
  const text = charging ? gettext("Battery: %(level)s, charging") : gettext("Battery: %(level)s");
  return fill(text, { level: `${percent}%` });
}

/** @param {import("./state.js").Row} row */
function trouble({ jumped, name, batteryPercent: percent, charging }) {
  if (jumped) return { text: fill(gettext("%(name)s: an impossible jump in position"), { name }) };
  if (typeof percent !== "number" || percent > LOW_BATTERY_PERCENT || charging || state.game?.endedAt)
    return null;
  return {
    text: fill(gettext("%(name)s: the battery is down to %(level)s"), { name, level: `${percent}%` }),
  };
}

export function addPlayers() {
  addKind("player", {
    label: gettext("Players"),
    color: "#6cc7ff",
    adminUrl: "/admin/world/player/",
    stateLabels: { player: gettext("Player") },
    trouble,
    card: (row) => ({
      facts: [
        row.place ? `${row.place.join(", ")} (±${row.accuracy} m)` : gettext("No position yet"),
        fill(gettext("%(xp)s XP"), { xp: row.count ?? 0 }),
        batteryFact(row),
        state.game?.hasMoney && moneyText(row.money ?? 0),
        row.jumped && gettext("Their position made an impossible jump. Bad GPS can do that."),
      ],
      actions: [
        command("run", gettext("Message"), () => sendMessage(row)),
        command("run", gettext("Grant an item"), () => grantItem(row)),
        command("run", gettext("Take an item"), () => takeItem(row)),
        state.game?.hasMoney && command("run", gettext("Give money"), () => giveMoney(row.id)),
        allTeams().length > 0 && command("run", gettext("Change team"), () => changeTeam(row.id)),
        cardLink(row),
        may("run") &&
          h("a", { href: `/admin/attempts/${row.id}/?_game=${slug}` }, gettext("Recent attempts")),
        editLink(row),
      ],
    }),
  });
}
