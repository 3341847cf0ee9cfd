// The selected thing, and what can be done to it.
import { byId, fill, h } from "../world/dom.js";
import { call } from "./api.js";
import { grantItem, move, remove, sendMessage, takeItem } from "./commands.js";
import { lookOf, timeText } from "./looks.js";
import { changes, kindOf, select, store } from "./store.js";

/**
 * @typedef {import("./store.js").Row} Row
 * @typedef {{facts: (string | false | null | undefined)[], actions: (HTMLElement | false)[]}} Card
 */

/** @param {string} label @param {() => unknown} onclick @param {string} [style] */
export const button = (label, onclick, style = "") =>
  h("button", { type: "button", class: style, onclick }, label);

/** @param {string} page @param {Row} row @param {string} [label] */
const link = (page, row, label = gettext("Edit")) =>
  h("a", { href: `/admin/${page}/${row.id}/change/` }, label);

/** @type {Record<string, (row: Row) => Card>} */
const CARDS = {
  artifact(row) {
    const route = `artifacts/${row.id}`;
    const layer = lookOf(row).layer;
    return {
      facts: [
        row.claimedBy && fill(gettext("Held by %(name)s"), { name: row.claimedBy }),
        row.reportedBy && fill(gettext("%(name)s cannot reach it"), { name: row.reportedBy }),
        fill(gettext("Pickups: %(count)s"), { count: row.count ?? 0 }),
      ],
      actions: [
        layer !== "lying" && button(gettext("Respawn now"), () => call("POST", `${route}/respawn`)),
        row.state === "extracting" &&
          button(gettext("Release the claim"), () => call("POST", `${route}/release`)),
        layer !== "finished" && button(gettext("Draw a new position"), () => call("POST", `${route}/redraw`)),
        Boolean(row.reportedBy) &&
          button(gettext("Dismiss the report"), () => call("DELETE", `${route}/report`)),
        button(gettext("Move"), () => move(row, route, ["originalLatitude", "originalLongitude"])),
        link("artifacts/artifact", row),
        button(gettext("Remove"), () => remove(row, route), "danger"),
      ],
    };
  },
  npc(row) {
    const route = `spawn-points/${row.id}`;
    return {
      facts: [
        row.health && fill(gettext("Hit points: %(health)s"), { health: row.health }),
        fill(gettext("Kills: %(count)s"), { count: row.count ?? 0 }),
      ],
      actions: [
        row.state === "Alive" && button(gettext("Kill"), () => call("POST", `${route}/kill`)),
        row.state === "WaitingToSpawn" &&
          button(gettext("Respawn now"), () => call("POST", `${route}/respawn`)),
        button(gettext("Move"), () => move(row, route, ["latitude", "longitude"])),
        link("spawns/spawnpoint", row),
        button(gettext("Remove"), () => remove(row, route), "danger"),
      ],
    };
  },
  room: (row) => ({
    facts: [fill(gettext("Lying there: %(stock)s"), { stock: row.stock ?? "" })],
    actions: [link("collectibles/room", row)],
  }),
  player: (row) => ({
    facts: [
      row.place ? `${row.place.join(", ")} (±${row.accuracy} m)` : gettext("No position yet"),
      fill(gettext("%(xp)s XP"), { xp: row.count ?? 0 }),
      row.jumped && gettext("Their position made an impossible jump. Bad GPS can do that."),
    ],
    actions: [
      button(gettext("Message"), () => sendMessage(row)),
      button(gettext("Grant an item"), () => grantItem(row)),
      button(gettext("Take an item"), () => takeItem(row)),
      link("world/player", row, gettext("Recent attempts")),
    ],
  }),
};

const [status, facts] = [h("p"), h("div")];
let drawn = "";

function render() {
  const key = store.selected ?? "";
  const row = store.rows.get(key);
  const panel = byId("details");
  panel.hidden = !row;
  if (!row) return;
  const card = CARDS[kindOf(key)](row);
  status.replaceChildren(h("b", {}, lookOf(row).label), ` ${timeText(row)}`);
  facts.replaceChildren(...card.facts.flatMap((fact) => (fact ? [h("p", {}, fact)] : [])));
  // The buttons stay as they are unless they change, so that a press is never lost.
  const signature = JSON.stringify([key, row.name, row.state, row.reportedBy]);
  if (signature === drawn) return;
  drawn = signature;
  const close = h(
    "button",
    { type: "button", "aria-label": gettext("Close"), onclick: () => select(null) },
    "✕",
  );
  panel.replaceChildren(
    h("header", {}, h("h2", {}, row.name), close),
    status,
    facts,
    h("div", { class: "actions" }, ...card.actions),
  );
}

export function startDetails() {
  changes.on("rows", render).on("select", () => {
    render();
    if (store.selected) byId("details").scrollIntoView({ block: "nearest" });
  });
  setInterval(render, 1000);
}
