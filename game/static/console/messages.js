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

export function startMessages() {
  byId("message-all").addEventListener("click", () => sendMessage());
}
