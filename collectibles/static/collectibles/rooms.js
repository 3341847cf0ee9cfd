// The list of rooms, and the inside of the one that the player is in.
import {
  act,
  askForCode,
  barred,
  byId,
  currentFix,
  fill,
  gpsProblem,
  h,
  itemPicture,
  latLng,
  metersTo,
  poll,
  reach,
  request,
  showNotice,
  showObstacle,
  showRefusal,
  state,
  waitForFix,
  watch,
  watchObstacles,
  whyNot,
} from "../pda/toolkit.js";
import { placeAt, planElement, spreadOut } from "./plan.js";

// Of the plan's width: about a thumb on a phone.
const TOUCH_GAP = 0.27;
const MOST_ON_PLAN = 9;

/** @type {(() => void)[]} Each keeps the reason beside some buttons true. */
let explainers = [];

/** @param {{number: number, name: string}} room */
const titleOf = (room) => room.name || fill(gettext("Room %(number)s"), { number: room.number });

/** @param {import("./types").Door} door */
async function enter(door) {
  const bar = barred();
  if (bar) return showRefusal(bar.text);
  const code =
    door.entry === "code" ? await askForCode(titleOf(door), gettext("Type the code on the door.")) : "";
  if (code === null) return;
  if (door.circle && !currentFix()) return showRefusal(gettext("Your position is not known yet."));
  await enterRoom(door.number, code);
}

/** @param {number | string} number as scanned, it may be anything @param {string} code */
export async function enterRoom(number, code) {
  const unknown = gettext("There is no such room in this game.");
  if (!/^-?\d+$/.test(String(number))) return showRefusal(unknown);
  const knock = () => request(`rooms/${number}/enter`, { code, ...currentFix() });
  let answer = await knock();
  // A door sign opens the PDA anew, before its GPS has a fix or it knows what the room asks for.
  if (!answer.ok && (answer.fields?.latitude || answer.code === "POOR_FIX")) {
    showNotice(gettext("Waiting for GPS."));
    await waitForFix();
    if (!currentFix()) return showRefusal(gpsProblem() ?? gettext("Your position is not known yet."));
    answer = await knock();
  }
  if (!answer.ok) showRefusal(answer.code === "NOT_FOUND" ? unknown : answer.message);
  poll();
}

/** @param {number} room @param {number} id */
async function take(room, id) {
  const answer = await act(`rooms/${room}/collectibles/${id}/take`);
  if (answer.ok) showNotice(fill(gettext("%(name)s is in your bag."), answer.body));
  poll();
}

/** @param {import("./types").Door} door */
function doorObstacle({ circle }) {
  const allowance = reach() - (state.game?.pickupRadiusMeters ?? 0);
  const isOutside = circle && metersTo(circle) > circle.radiusMeters + allowance;
  const text = gettext("Walk into the room's circle on the map first.");
  return whyNot({ fix: Boolean(circle) }) ?? (isOutside ? { label: gettext("Too far"), text } : null);
}

/** @param {import("./types").Door} door */
function doorView(door) {
  const ways = {
    open: gettext("Open"),
    code: gettext("Needs its door code"),
    circle: gettext("Stand inside its circle on the map"),
  };
  const reason = h("p");
  const button = h(
    "button",
    { class: "button", type: "button", onclick: () => enter(door) },
    gettext("Enter"),
  );
  explainers.push(() => showObstacle(doorObstacle(door), reason, [button]));
  return h(
    "article",
    { class: "card row" },
    h("div", {}, h("h3", {}, titleOf(door)), h("p", { class: "dim" }, ways[door.entry]), reason),
    button,
  );
}

/** @param {import("./types").Room} room @param {import("./types").Lying} lying @param {string} style */
function takeButton(room, lying, style) {
  const attributes = {
    class: style,
    type: "button",
    "data-collectible-id": lying.id,
    "data-rarity": lying.rarity,
    onclick: () => take(room.number, lying.id),
  };
  return h("button", attributes, itemPicture(lying), h("b", {}, lying.name));
}

/** What would cover each other on the plan are dots there, and buttons in a list. @param {import("./types").Room} room */
function contentsView(room) {
  const [plan, gap] = [planElement(room.plan), room.plan.width * TOUCH_GAP];
  const spots = room.collectibles.length > MOST_ON_PLAN ? null : spreadOut(room.collectibles, room.plan, gap);
  const overlap = spots?.some((spot, index) =>
    spots.slice(0, index).some(({ x, y }) => Math.hypot(spot.x - x, spot.y - y) < gap * 0.99),
  );
  if (spots && !overlap) {
    room.collectibles.forEach((lying, index) =>
      plan.append(placeAt(takeButton(room, lying, "lying"), room.plan, spots[index])),
    );
    return [plan];
  }
  for (const lying of room.collectibles)
    plan.append(placeAt(h("i", { class: "dot", "data-rarity": lying.rarity }), room.plan, lying));
  return [
    h("div", { class: "slots" }, ...room.collectibles.map((one) => takeButton(room, one, "slot"))),
    plan,
  ];
}

/** @param {import("./types").Room} room */
function insideView(room) {
  const reason = h("p");
  explainers.push(() => {
    const buttons = byId("view-rooms").querySelectorAll("[data-collectible-id]");
    showObstacle(whyNot({ slot: buttons.length > 0 }), reason, buttons);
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
    reason,
    ...contentsView(room),
  ];
}

export function startRooms() {
  watch(["game", "room"], () => {
    const doors = state.game?.rooms ?? [];
    explainers = [];
    byId("rooms-tab").hidden = !doors.length;
    const content = state.room
      ? insideView(state.room)
      : [h("h2", {}, gettext("Rooms")), ...doors.map(doorView)];
    byId("view-rooms").replaceChildren(...content);
  });
  watchObstacles(["room"], () => explainers.forEach((explain) => explain()));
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
