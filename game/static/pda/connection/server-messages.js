// Applies what the server sends.
import { changeCounts, changeView, mapOf, markersOf, rememberedUnder, removeMarker } from "./held-markers.js";
import { showNews } from "../screen/notices.js";
import { registered } from "../registry.js";
import { setServerTime } from "../clock/server-clock.js";
import { state, update } from "../state.js";
import { timed } from "../map/teammates.js";

/** @typedef {import("./held-markers.js").Held} Held */

/** @param {any} snapshot @param {Held} [held] what its request named */
export function applySnapshot(snapshot, held) {
  const { game = held?.game, player, inventory, quests, signal, messages } = snapshot;
  const { gameTag = null, view = null, counts = {} } = snapshot;
  const markers = mapOf([...rememberedUnder(view), ...markersOf(snapshot, held)]);
  const kept = Object.fromEntries(registered.fields.map((name) => [name, snapshot[name] ?? null]));
  update({ ...kept, game, player, inventory, quests, signal, messages, markers, gameTag, view, counts });
  update({ teammates: timed(snapshot.teammates) });
}

/** @param {any} message @param {Held} [held] what the socket's hello named */
export function applyMessage(message, held) {
  if (message.type === "snapshot") applySnapshot(message, held);
  else applyCommon(message);
  for (const { type, handle } of registered.messages) if (type === message.type) handle(message);
}

/** @param {any} message */
function applyCommon(message) {
  switch (message.type) {
    case "game":
      return update({ game: message.game, gameTag: null });
    case "marker.appear":
    case "marker.update":
      return update({ markers: state.markers.set(message.marker.id, message.marker) });
    case "marker.disappear":
      return removeMarker(message.id);
    case "view":
      return changeView(message.view);
    case "counts":
      return changeCounts(message.counts);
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
      // These are told from the game's state, or the player's.
      if (["game.resumed", "game.all_clear", "roll_call.asked"].includes(message.event)) return;
      // A GM's message is shown from the inbox; a gift, loot and news of a quest from the player's own state.
      if (/\.sent$|^bag\.granted$|^life\.|^progress\.(completed|offered|lost)$/.test(message.event)) return;
      return showNews([serverText(message.text), message.about].filter(Boolean).join("\n"));
  }
}

// The socket carries English, so that one encoding serves every player. Its fixed texts are translated here.
/** @param {string} text */
export const serverText = (text) => registered.texts.get(text) ?? text;
