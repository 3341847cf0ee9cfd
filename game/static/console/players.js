// Players on the console's map.
import { fill } from "../world/dom.js";
import { grantItem, takeItem } from "./commands.js";
import { sendMessage } from "./messages.js";
import { addKind, command, editLink } from "./registry.js";

export function addPlayers() {
  addKind("player", {
    label: gettext("Players"),
    color: "#6cc7ff",
    adminUrl: "/admin/world/player/",
    stateLabels: { player: gettext("Player") },
    trouble: ({ jumped, name }) =>
      jumped ? { text: fill(gettext("%(name)s: an impossible jump in position"), { name }) } : null,
    card: (row) => ({
      facts: [
        row.place ? `${row.place.join(", ")} (±${row.accuracy} m)` : gettext("No position yet"),
        fill(gettext("%(xp)s XP"), { xp: row.count ?? 0 }),
        row.jumped && gettext("Their position made an impossible jump. Bad GPS can do that."),
      ],
      actions: [
        command("run", gettext("Message"), () => sendMessage(row)),
        command("run", gettext("Grant an item"), () => grantItem(row)),
        command("run", gettext("Take an item"), () => takeItem(row)),
        editLink(row, gettext("Recent attempts")),
      ],
    }),
  });
}
