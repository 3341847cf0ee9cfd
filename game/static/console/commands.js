// What the GM can do from the console. Each goes through the API, and comes back over the socket.
import { ask } from "../world/dialog.js";
import { fill, h } from "../world/dom.js";
import { call, read, slug } from "./api.js";
import { may } from "./registry.js";
import { pickOnMap, select, state } from "./state.js";
import { offerUndo } from "./undo.js";

/** @typedef {import("./state.js").Row} Row */

/** @param {string} text @param {HTMLElement} control */
export const labelled = (text, control) => h("label", {}, text, control);

/** @param {{id: string, name: string}[]} choices */
export const dropDown = (choices) =>
  h("select", { required: true }, ...choices.map(({ id, name }) => h("option", { value: id }, name)));

/** @param {Row} row @param {string} route @param {[string, string]} fields of the latitude and the longitude */
export function move(row, route, [latitude, longitude]) {
  pickOnMap({
    hint: fill(gettext("Tap the map where %(name)s should go."), { name: row.name }),
    onPick: (place) => call("PATCH", route, { [latitude]: place.lat, [longitude]: place.wrap().lng }),
  });
}

/** @param {Row} row @param {string} route */
export async function remove(row, route) {
  const title = fill(gettext("Remove %(name)s?"), { name: row.name });
  // The question does not wait for a slow link.
  const warnings = h("div", { class: "dependents" });
  if (may("own"))
    read(`dependents/${row.id}`).then((found) =>
      warnings.append(...(found?.warnings ?? []).map((/** @type {string} */ text) => h("p", {}, text))),
    );
  const question = { title, content: [warnings], agree: gettext("Remove"), style: "danger" };
  if (!(await ask(question)) || !(await call("DELETE", route))) return;
  select(null);
  if (may("own")) await offerUndo(row.id);
}

/** @param {Row} player */
export async function grantItem(player) {
  const item = dropDown(state.game?.items ?? []);
  const content = [labelled(gettext("It counts toward their quests."), item)];
  if (await ask({ title: gettext("Grant an item"), content, agree: gettext("Grant") })) {
    await call("POST", `players/${player.id}/inventory`, { itemId: item.value });
  }
}

/** @param {Row} player */
export async function takeItem(player) {
  const route = `players/${player.id}/inventory`;
  const bag = await call("GET", `${route}?limit=1000`);
  if (!bag) return;
  const title = gettext("Take an item");
  if (!bag.count) return ask({ title, content: [h("p", {}, gettext("Their bag is empty."))] });
  const entry = dropDown(bag.items);
  if (await ask({ title, content: [labelled(gettext("From their bag"), entry)], agree: gettext("Take") })) {
    await call("DELETE", `${route}/${entry.value}`);
  }
}

/** @param {Row} player */
export const cardLink = (player) =>
  may("run") && h("a", { href: `/admin/check-in/cards/${player.id}/?_game=${slug}` }, gettext("Join link"));

export async function fastForward() {
  const minutes = h("input", { type: "number", min: 1, max: 10080, value: 5, required: true });
  const warning = h(
    "p",
    {},
    gettext("Every running timer jumps ahead, for all players. This cannot be undone."),
  );
  const title = gettext("Fast-forward");
  if (await ask({ title, content: [warning, labelled(gettext("Minutes"), minutes)], agree: title })) {
    await call("POST", "game/fast-forward", { seconds: minutes.valueAsNumber * 60 });
  }
}
