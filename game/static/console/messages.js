// The GM's messages to players.
import { ask } from "../world/dialog.js";
import { byId, fill, h } from "../world/dom.js";
import { call } from "./api.js";

/** @typedef {import("./store.js").Row} Row */

/** @param {Row} [player] */
export async function sendMessage(player) {
  const title = player
    ? fill(gettext("Message to %(name)s"), { name: player.name })
    : gettext("Message to all players");
  const box = h("textarea", { required: true, maxlength: 500, rows: 3, "aria-label": title });
  if (await ask({ title, content: [box], agree: gettext("Send") })) {
    await call("POST", "messages", { text: box.value, playerId: player?.id });
  }
}

/** The pause dialog, which offers an urgent message. */
export async function askToPause() {
  const label = gettext("Urgent message to all players (optional)");
  const box = h("textarea", { maxlength: 500, rows: 3 });
  const content = [
    h("p", {}, gettext("Timers stand still and players cannot act until you resume.")),
    h("label", {}, label, box),
  ];
  if (!(await ask({ title: gettext("Pause the game?"), content, agree: gettext("Pause") }))) return;
  await call("POST", "game/pause");
  if (box.value.trim()) await call("POST", "messages", { text: box.value, urgent: true });
}

export function startMessages() {
  byId("message-all").addEventListener("click", () => sendMessage());
}
