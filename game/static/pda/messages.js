// Applies what the server sends.
import { showNews } from "./notices.js";
import { registered } from "./registry.js";
import { setServerTime } from "./server-clock.js";
import { state, update } from "./state.js";
import { timed } from "./teammates.js";

/** @param {any} snapshot */
export function applySnapshot(snapshot) {
  const { game, player, inventory, quests, markers, signal, messages } = snapshot;
  const byId = new Map(markers.map((/** @type {import("./types").Marker} */ marker) => [marker.id, marker]));
  const kept = Object.fromEntries(registered.fields.map((name) => [name, snapshot[name] ?? null]));
  update({ ...kept, game, player, inventory, quests, signal, messages, markers: byId });
  update({ teammates: timed(snapshot.teammates) });
}

/** @param {any} message */
export function applyMessage(message) {
  applyCommon(message);
  for (const { type, handle } of registered.messages) if (type === message.type) handle(message);
}

/** @param {any} message */
function applyCommon(message) {
  switch (message.type) {
    case "snapshot":
      return applySnapshot(message);
    case "game":
      return update({ game: message.game });
    case "marker.appear":
    case "marker.update":
      return update({ markers: state.markers.set(message.marker.id, message.marker) });
    case "marker.disappear":
      state.markers.delete(message.id);
      return update({ markers: state.markers });
    case "player":
      return update({
        player: message.player,
        inventory: message.inventory,
        quests: message.quests,
        messages: message.messages,
      });
    case "detector":
      return update({ signal: message.signal });
    case "ping":
      return setServerTime(message.time);
    case "notice":
      // A GM's message is shown from the inbox; a gift, loot and news of a quest from the player's own state.
      if (/\.sent$|^bag\.granted$|^life\.|^progress\.(completed|offered|lost)$/.test(message.event)) return;
      return showNews(serverText(message.text));
  }
}

// The socket carries English, so that one encoding serves every player. Its fixed texts are translated here.
/** @param {string} text */
export const serverText = (text) => registered.texts.get(text) ?? text;
