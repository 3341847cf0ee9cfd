// For the check-in desk: is this phone fit for the field?
import { byId, fill, h } from "../world/dom.js";
import { isReadyForOffline } from "./offline.js";
import { WORST_USABLE_ACCURACY, currentFix, gpsProblem } from "./position.js";
import { state } from "./state.js";

/** @returns {Promise<[string, boolean, string][]>} each check's name, whether it passes, and what to do if not */
async function checks() {
  const fix = state.gps === "on" ? currentFix() : null;
  const accuracy = fix
    ? fill(gettext("Accuracy: ±%(meters)s m"), { meters: Math.round(fix.accuracy) })
    : gettext("Accuracy");
  return [
    [gettext("GPS"), Boolean(fix), gpsProblem() ?? gettext("Waiting for GPS.")],
    [
      accuracy,
      Boolean(fix && fix.accuracy <= WORST_USABLE_ACCURACY),
      gettext("Step under open sky, and allow precise location."),
    ],
    [gettext("Connection"), state.link === "live", gettext("Check that you are on the event's network.")],
    [
      gettext("Ready for no signal"),
      await isReadyForOffline(),
      gettext(
        "Stay connected for a moment. If this stays, the phone does not trust the server's certificate.",
      ),
    ],
  ];
}

async function render() {
  if (byId("view-more").hidden) return;
  const rows = (await checks()).map(([name, passes, advice]) =>
    h(
      "li",
      { "data-passes": String(passes) },
      h("b", {}, `${passes ? "✓" : "✕"} ${name}`),
      !passes && h("p", { class: "dim" }, advice),
    ),
  );
  byId("self-test").replaceChildren(...rows);
}

export function startSelfTest() {
  document.querySelector("[data-tab=more]")?.addEventListener("click", render);
  setInterval(render, 1000);
}
