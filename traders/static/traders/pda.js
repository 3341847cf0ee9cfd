// Traders on the PDA's map, under it, and in quests.
import {
  addLook,
  addObjectiveLook,
  h,
  latLng,
  metersTo,
  nearestMarker,
  objectiveButton,
  showObstacle,
  state,
  watchObstacles,
} from "../pda/toolkit.js";
import { tradersReach, visitTrader, whyNoTrade } from "./shop.js";

const SCALES = "M12 4v16M8 20h8M5 7h14M5 7l-3 7h6zM19 7l-3 7h6z";

addLook("trader", {
  isScenery: true,
  describe: () => gettext("Trader"),
  layer(marker) {
    const [svg, path] = [L.SVG.create("svg"), L.SVG.create("path")];
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.appendChild(path).setAttribute("d", SCALES);
    const html = h("div", {}, h("b", {}, svg), h("span", {}, marker.name));
    const icon = L.divIcon({ className: "pin trader", iconSize: [44, 44], html });
    return L.marker(latLng(marker), { icon, bubblingMouseEvents: true }).on("click", () =>
      visitTrader(marker),
    );
  },
});

addObjectiveLook("deliver", {
  wording: gettext("Deliver: %(name)s"),
  help({ name }) {
    const trader = [...state.markers.values()].find(
      (one) => one.kind === "trader" && name.endsWith(`→ ${one.name}`),
    );
    return trader ? [objectiveButton(trader.name, () => visitTrader(trader))] : [];
  },
});

const nearby = () => nearestMarker((one) => one.kind === "trader" && metersTo(one) <= tradersReach());
const [name, reason] = [h("strong"), h("p")];
const button = h("button", { class: "button primary", type: "button" }, gettext("Trade"));
const row = h("div", { class: "nearby row", "data-kind": "trader" }, h("div", {}, name, reason), button);

document.querySelector(".controls")?.prepend(row);
watchObstacles(["markers"], () => {
  const trader = nearby();
  row.hidden = !trader;
  if (!trader) return;
  name.textContent = trader.name;
  button.onclick = () => visitTrader(trader);
  showObstacle(whyNoTrade(trader.id), reason, [button]);
});
