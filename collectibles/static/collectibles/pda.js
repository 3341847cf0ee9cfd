// Rooms on the PDA.
import {
  addGpsWish,
  addHunt,
  addPicture,
  addScannable,
  addTexts,
  keepField,
  onMap,
  onMessage,
  onScan,
  photoOf,
  showLoss,
  showView,
  stamp,
  state,
  update,
} from "../pda/toolkit.js";
import { drawDoors, enterRoom, startRooms } from "./rooms.js";

// After that, whoever photographed a door sign has walked on.
const AT_THE_DOOR_MS = 2 * 60_000;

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
  const photo = photoOf(scanned);
  if (photo && stamp().at - photo.stamp.at > AT_THE_DOOR_MS)
    return showLoss(gettext("You photographed a door sign with no signal. To enter, scan it again."));
  showView("rooms");
  enterRoom(number, scanned.get("code") ?? "");
});
addScannable({ isInGame: () => state.game?.rooms?.length });
addGpsWish(() => state.game?.rooms?.some((/** @type {any} */ room) => room.circle) || undefined);
onMap(drawDoors);
addHunt(() => state.room);
addPicture(() => state.room?.plan.picture);
addTexts({
  "You have left the room.": gettext("You have left the room."),
  "Your time in the room is up. Enter it again to go on.": gettext(
    "Your time in the room is up. Enter it again to go on.",
  ),
});
startRooms();
