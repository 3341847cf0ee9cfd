// Rooms on the PDA.
import { addHunt, addPicture, addTexts, keepField, onMap, onMessage, onScan } from "../pda/registry.js";
import { state, update } from "../pda/state.js";
import { showView } from "../pda/tabs.js";
import { drawDoors, enterRoom, startRooms } from "./rooms.js";

/** @param {(lying: import("./types").Lying[]) => import("./types").Lying[]} change */
function updateRoom(change) {
  if (state.room) update({ room: { ...state.room, collectibles: change(state.room.collectibles) } });
}

keepField("room");
onMessage("collectible.info", ({ collectibles }) => updateRoom(() => collectibles));
onMessage("collectible.taken", ({ id }) => updateRoom((lying) => lying.filter((one) => one.id !== id)));
onMessage("collectible.evolve", ({ id, item, name }) =>
  updateRoom((lying) => lying.map((one) => (one.id === id ? { ...one, item, name } : one))),
);
onScan("room", (number, scanned) => {
  showView("rooms");
  enterRoom(number, scanned.get("code") ?? "");
});
onMap(drawDoors);
addHunt(() => state.room);
addPicture(() => state.room?.plan.picture);
addTexts({ "You have left the room.": gettext("You have left the room.") });
startRooms();
