// On a room's page a click on the plan starts a new collectible; on a collectible's, it sets x and y.
import { byId, h, pageData } from "../world/dom.js";
import { placeAt, planElement, spreadOut } from "./plan.js";

/**
 * @typedef {{pk: number, id: number, name: string, x: number, y: number, available: boolean}} Spawn
 * @param {{plan: import("./plan.js").Plan, spawns: Spawn[], room: number, spawnsUrl?: string, editing?: number}} config
 */
function draw({ plan, spawns, room, spawnsUrl, editing }) {
  const element = byId("plan").appendChild(planElement(plan));
  const others = spawns.filter((spawn) => spawn.pk !== editing);
  const spots = spreadOut(others, plan, plan.width / 22);
  others.forEach((spawn, index) => {
    const attributes = {
      class: `lying ${spawn.available ? "" : "absent"}`,
      href: spawnsUrl && `${spawnsUrl}${spawn.pk}/change/`,
    };
    element.append(placeAt(h("a", attributes, String(spawn.id), h("b", {}, spawn.name)), plan, spots[index]));
  });

  const boxes = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#id_x, #id_y")]);
  const pin = h("span", { class: "lying chosen" });
  const showPin = () => {
    const [x, y] = boxes.map((box) => box.valueAsNumber);
    if (x >= 0 && y >= 0)
      element.append(placeAt(pin, plan, { x: Math.min(x, plan.width), y: Math.min(y, plan.height) }));
  };
  element.addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest("a[href]")) return;
    const frame = element.getBoundingClientRect();
    const [x, y] = [event.clientX - frame.left, event.clientY - frame.top].map((pixels) =>
      Math.max(Math.round((pixels * plan.width) / frame.width), 0),
    );
    if (spawnsUrl) return location.assign(`${spawnsUrl}add/?room=${room}&x=${x}&y=${y}`);
    [boxes[0].valueAsNumber, boxes[1].valueAsNumber] = [x, y];
    showPin();
  });
  for (const box of boxes) box.addEventListener("input", showPin);
  showPin();
}

if (document.getElementById("plan-config")) draw(pageData("plan-config"));

const roomChoice = /** @type {HTMLSelectElement | null} */ (document.getElementById("id_room"));
roomChoice?.addEventListener("change", () => {
  // The other room's plan needs a new page, which takes what was typed from its address.
  const form = /** @type {HTMLFormElement} */ (roomChoice.form);
  const typed = new URLSearchParams(location.search);
  for (const [name, value] of new FormData(form))
    if (name !== "csrfmiddlewaretoken" && typeof value === "string") typed.set(name, value);
  form.dataset.kept = "";
  location.search = String(typed);
});
