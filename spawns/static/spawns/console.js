// Spawn points on the GM's console.
import { addKind, call, command, editLink, fill, move, phaseFact, remove } from "../console/toolkit.js";

addKind("npc", {
  label: gettext("NPCs"),
  color: "#ff6b5e",
  states: {
    Alive: { label: gettext("Alive") },
    WaitingToSpawn: { label: gettext("Waiting"), hollow: true },
    dormant: { label: gettext("Outside its phase"), color: "#9aa59c", hollow: true },
    disabled: { label: gettext("Disabled"), color: "#9aa59c", hollow: true },
  },
  card(row) {
    const route = `spawn-points/${row.id}`;
    return {
      facts: [
        phaseFact(row),
        row.health && fill(gettext("Hit points: %(health)s"), { health: row.health }),
        fill(gettext("Kills: %(count)s"), { count: row.count ?? 0 }),
      ],
      actions: [
        row.state === "Alive" && command("run", gettext("Kill"), () => call("POST", `${route}/kill`)),
        row.state === "WaitingToSpawn" &&
          command("run", gettext("Respawn now"), () => call("POST", `${route}/respawn`)),
        command("run", gettext("Move"), () => move(row, route, ["latitude", "longitude"])),
        editLink(row),
        command("own", gettext("Remove"), () => remove(row, route), "danger"),
      ],
    };
  },
});
