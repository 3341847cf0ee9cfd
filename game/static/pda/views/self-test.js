// For the check-in desk: is this phone fit for the field?
import { byId, fill, h } from "../../world/dom.js";
import { request } from "../connection/api.js";
import { holdLive } from "../connection/held-markers.js";
import { mapChecks, startMapDownload } from "../map/download.js";
import { isReadyForOffline } from "../storage/offline-copy.js";
import { WORST_USABLE_ACCURACY, currentFix, gpsProblem } from "../position/gps.js";
import { needsGps } from "../position/need.js";
import { state, update, watch } from "../state.js";

const RETRY_MS = 5000;
const ENOUGH_BATTERY_PERCENT = 50;

/** @type {import("../types").Answer | null} */
let answer = null;
let [isAsking, askedAt] = [false, -Infinity];

/** A socket can be live on a phone where every action fails, so this goes the way that actions go. */
async function tryRequest() {
  if (isAsking || answer?.ok || performance.now() - askedAt < RETRY_MS) return;
  [isAsking, askedAt] = [true, performance.now()];
  answer = await request("sync", { cursor: holdLive().cursor });
  isAsking = false;
  render();
}

function forgetAnswer() {
  [answer, askedAt] = [null, -Infinity];
}

/** @returns {[string, boolean, string][]} */
function batteryChecks() {
  if (!state.battery) return [];
  const { percent, charging } = state.battery;
  const text = charging ? gettext("Battery: %(level)s, charging") : gettext("Battery: %(level)s");
  const advice = gettext("Charge the phone, or take a power bank.");
  return [[fill(text, { level: `${percent}%` }), charging || percent >= ENOUGH_BATTERY_PERCENT, advice]];
}

/** @returns {[string, boolean, string][]} */
function gpsChecks() {
  if (!needsGps()) return [];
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
  ];
}

/** @returns {Promise<[string, boolean, string][]>} each check's name, whether it passes, and what to do if not */
async function checks() {
  return [
    ...gpsChecks(),
    [gettext("Connection"), state.link === "live", gettext("Check that you are on the event's network.")],
    [
      gettext("The server answers"),
      Boolean(answer?.ok),
      answer && !answer.ok ? answer.message : gettext("Connecting"),
    ],
    [
      gettext("Ready for no signal"),
      await isReadyForOffline(),
      gettext(
        "Stay connected for a moment. If this stays, the phone does not trust the server's certificate.",
      ),
    ],
    ...mapChecks(),
    ...batteryChecks(),
  ];
}

async function render() {
  if (byId("view-more").hidden) return forgetAnswer();
  tryRequest();
  const results = await checks();
  update({ isSelfTestPassed: results.every(([, passes]) => passes) });
  const rows = results.map(([name, passes, advice]) =>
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
  startMapDownload();
  document.querySelector("[data-tab=more]")?.addEventListener("click", render);
  watch(["link"], forgetAnswer);
  setInterval(render, 1000);
}
