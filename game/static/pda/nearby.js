// A row under the map, with a button for the nearest marker of a kind that is in reach.
import { h } from "../world/dom.js";
import { act } from "./connection/api.js";
import { poll } from "./connection/link.js";
import { showNotice, showRefusal } from "./screen/notices.js";
import { showObstacle, watchObstacles, whyNot } from "./obstacles.js";
import { currentFix } from "./position/gps.js";
import { metersTo, nearestMarker, reach } from "./position/distances.js";

/**
 * @param {object} offer
 * @param {string} offer.kind
 * @param {string} offer.label on the button
 * @param {string} offer.route under /api/. It is sent `markerId` and the player's fix.
 * @param {(marker: import("./types").Marker) => boolean} [offer.when] leaves out the markers that it refuses
 * @param {boolean} [offer.needsSlot] whether a full bag stands in the way
 * @param {(answer: any) => string} [offer.success] what the player is told
 */
export function offerNearest({ kind, label, route, when = () => true, needsSlot, success }) {
  const target = () => nearestMarker((one) => one.kind === kind && when(one) && metersTo(one) <= reach());
  const [name, reason] = [h("strong"), h("p")];
  const button = h("button", { class: "button primary", type: "button", onclick: press }, label);
  const row = h("div", { class: "nearby row", "data-kind": kind }, h("div", {}, name, reason), button);

  async function press() {
    const [marker, fix] = [target(), currentFix()];
    if (!marker) return;
    if (!fix) return showRefusal(gettext("Your position is not known yet."));
    button.disabled = row.toggleAttribute("data-busy", true);
    const answer = await act(route, { markerId: marker.id, ...fix });
    button.disabled = row.toggleAttribute("data-busy", false);
    if (answer.ok && success) showNotice(success(answer.body));
    poll();
  }

  document.querySelector(".controls")?.prepend(row);
  watchObstacles(["markers"], () => {
    const marker = target();
    row.hidden = !marker;
    name.textContent = marker?.name ?? "";
    showObstacle(whyNot({ near: marker, slot: needsSlot }), reason, [button]);
  });
}
