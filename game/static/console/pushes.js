// Warns that notifications do not reach players or crew. Pushes leave no events, so it asks now and then.
import { fetchJson } from "../world/http.js";
import { offerAlarms, renewAlarms } from "./alarm-pushes.js";
import { slug } from "./api.js";
import { registered } from "./registry.js";

const ASK_EVERY_MS = 15_000;

/** @param {() => void} show */
export function watchPushes(show) {
  let told = { warning: "", crewWarning: "" };
  registered.warnings.push(
    () => told.crewWarning,
    () => told.warning,
  );
  async function ask() {
    const before = told;
    const reply = await fetchJson(`/admin/world/player/push-warning/${slug}.json`, { timeout: ASK_EVERY_MS });
    // The console has its own warning for a lost connection.
    if (reply?.ok) told = reply.body;
    show();
    setTimeout(ask, ASK_EVERY_MS);
    renewAlarms(Boolean(told.crewWarning) && told.crewWarning !== before.crewWarning);
  }
  offerAlarms();
  ask();
}
