// Applies what the server sends.
import { showNotice } from "./notices.js";
import { setServerTime } from "./server-clock.js";
import { state, update } from "./state.js";

/** @param {any} snapshot */
export function applySnapshot({ game, player, inventory, quests, markers, signal, room, messages }) {
  const byId = new Map(markers.map((/** @type {import("./types").Marker} */ marker) => [marker.id, marker]));
  update({ game, player, inventory, quests, signal, room, messages, markers: byId });
}

/** @param {(lying: import("./types").Lying[]) => import("./types").Lying[]} change */
function updateRoom(change) {
  if (state.room) update({ room: { ...state.room, collectibles: change(state.room.collectibles) } });
}

/** @param {any} message */
export function applyMessage(message) {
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
    case "collectible.info":
      return updateRoom(() => message.collectibles);
    case "collectible.taken":
      return updateRoom((lying) => lying.filter((one) => one.id !== message.id));
    case "collectible.evolve":
      return updateRoom((lying) =>
        lying.map((one) =>
          one.id === message.id ? { ...one, item: message.item, name: message.name } : one,
        ),
      );
    case "ping":
      return setServerTime(message.time);
    case "notice":
      // A GM's message is shown from the inbox.
      return message.event.endsWith(".sent") || showNotice(serverText(message.text));
  }
}

// The socket carries English, so that one encoding serves every player. Its fixed texts are translated here.
const TRANSLATED = new Map([
  ["Artifact nearby (50m)", gettext("Artifact nearby (50m)")],
  ["Artifact detected", gettext("Artifact detected")],
  ["Someone extracting...", gettext("Someone extracting...")],
  ["New artifact detected!", gettext("New artifact detected!")],
  ["Artifact respawning, check back later", gettext("Artifact respawning, check back later")],
  ["You have left the room.", gettext("You have left the room.")],
  ["An emission is coming!", gettext("An emission is coming!")],
  ["The emission has moved the artifacts.", gettext("The emission has moved the artifacts.")],
  ["Quest complete!", gettext("Quest complete!")],
]);

/** @param {string} text */
export const serverText = (text) => TRANSLATED.get(text) ?? text;
