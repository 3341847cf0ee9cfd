// The list of rooms, and the inside of the one that the player is in.
import { placeAt, planElement, spreadOut } from "./plan.js";
import { byId, fill, h } from "../world/dom.js";
import { act, request } from "../pda/api.js";
import { itemPicture } from "../pda/bag.js";
import { askForCode } from "../world/dialog.js";
import { poll } from "../pda/link.js";
import { showNotice, showRefusal } from "../pda/notices.js";
import { currentFix, gpsProblem, waitForFix } from "../pda/position.js";
import { latLng } from "../pda/ranges.js";
import { state, watch } from "../pda/state.js";

// Of the plan's width: about a thumb on a phone.
const TOUCH_GAP = 0.27;

/** @param {{number: number, name: string}} room */
const titleOf = (room) => room.name || fill(gettext("Room %(number)s"), { number: room.number });

/** @param {import("./types").Door} door */
async function enter(door) {
  const code =
    door.entry === "code" ? await askForCode(titleOf(door), gettext("Type the code on the door.")) : "";
  if (code === null) return;
  if (door.circle && !currentFix()) return showRefusal(gettext("Your position is not known yet."));
  await enterRoom(door.number, code);
}

/** @param {number} number @param {string} code */
export async function enterRoom(number, code) {
  const knock = () => request(`rooms/${number}/enter`, { code, ...currentFix() });
  let answer = await knock();
  // A door sign opens the PDA anew, before its GPS has a fix or it knows what the room asks for.
  if (!answer.ok && (answer.fields?.latitude || answer.code === "POOR_FIX")) {
    showNotice(gettext("Waiting for GPS."));
    await waitForFix();
    if (!currentFix()) return showRefusal(gpsProblem() ?? gettext("Your position is not known yet."));
    answer = await knock();
  }
  if (!answer.ok) showRefusal(answer.message);
  poll();
}

/** @param {number} room @param {number} id */
async function take(room, id) {
  const answer = await act(`rooms/${room}/collectibles/${id}/take`);
  if (answer.ok) showNotice(fill(gettext("%(name)s is in your bag."), answer.body));
  poll();
}

/** @param {import("./types").Door} door */
function doorView(door) {
  const ways = {
    open: gettext("Open"),
    code: gettext("Needs its door code"),
    circle: gettext("Stand inside its circle on the map"),
  };
  return h(
    "article",
    { class: "card row" },
    h("div", {}, h("h3", {}, titleOf(door)), h("p", { class: "dim" }, ways[door.entry])),
    h("button", { class: "button", type: "button", onclick: () => enter(door) }, gettext("Enter")),
  );
}

/** @param {import("./types").Room} room */
function insideView(room) {
  const plan = planElement(room.plan);
  const spots = spreadOut(room.collectibles, room.plan, room.plan.width * TOUCH_GAP);
  room.collectibles.forEach((lying, index) => {
    const attributes = {
      class: "lying",
      type: "button",
      "data-collectible-id": lying.id,
      "data-rarity": lying.rarity,
    };
    const button = h(
      "button",
      { ...attributes, onclick: () => take(room.number, lying.id) },
      itemPicture(lying),
      h("b", {}, lying.name),
    );
    plan.append(placeAt(button, room.plan, spots[index]));
  });
  const leave = h(
    "button",
    { class: "button", type: "button", onclick: () => act("rooms/leave").then(poll) },
    gettext("Leave"),
  );
  const hint = room.collectibles.length
    ? gettext("Tap something to take it.")
    : gettext("Nothing lies here now. Come back later.");
  return [
    h("div", { class: "row" }, h("h2", {}, titleOf(room)), leave),
    h("p", { class: "dim" }, hint),
    plan,
  ];
}

export function startRooms() {
  watch(["game", "room"], () => {
    const doors = state.game?.rooms ?? [];
    byId("rooms-tab").hidden = !doors.length;
    const content = state.room
      ? insideView(state.room)
      : [h("h2", {}, gettext("Rooms")), ...doors.map(doorView)];
    byId("view-rooms").replaceChildren(...content);
  });
}

/** @param {L.Map} map */
export function drawDoors(map) {
  const layers = L.layerGroup().addTo(map);
  watch(["game"], () => {
    layers.clearLayers();
    for (const door of state.game?.rooms ?? []) {
      if (!door.circle) continue;
      const style = {
        radius: door.circle.radiusMeters,
        className: "door",
        weight: 2,
        dashArray: "2 6",
        fillOpacity: 0.1,
      };
      L.circle(latLng(door.circle), style)
        .bindTooltip(h("b", {}, titleOf(door)))
        .addTo(layers);
    }
  });
}
