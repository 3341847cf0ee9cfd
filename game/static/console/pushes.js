// Warns that notifications do not reach players or crew. Pushes leave no events, so it asks now and then.
import { timeoutSignal } from "../world/dom.js";
import { offerAlarms, renewAlarms } from "./alarm-pushes.js";
import { registered } from "./registry.js";
import { slug } from "./state.js";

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
    try {
      const signal = timeoutSignal(ASK_EVERY_MS);
      told = await (await fetch(`/admin/world/player/push-warning/${slug}.json`, { signal })).json();
      show();
    } catch {
      // The console has its own warning for a lost connection.
    }
    setTimeout(ask, ASK_EVERY_MS);
    renewAlarms(Boolean(told.crewWarning) && told.crewWarning !== before.crewWarning);
  }
  offerAlarms();
  ask();
}
