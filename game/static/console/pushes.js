// Warns that notifications do not reach players' phones. Pushes leave no events, so it asks now and then.
import { offerAlarms } from "./alarm-pushes.js";
import { registered } from "./registry.js";
import { slug } from "./store.js";

const ASK_EVERY_MS = 15_000;

/** @param {() => void} show */
export function watchPushes(show) {
  let warning = "";
  registered.warnings.push(() => warning || false);
  async function ask() {
    const before = warning;
    try {
      const response = await fetch(`/admin/world/player/push-warning/${slug}.json`);
      ({ warning } = await response.json());
      if (warning !== before) show();
    } catch {
      // The console has its own warning for a lost connection.
    }
    setTimeout(ask, ASK_EVERY_MS);
  }
  ask();
  offerAlarms();
}
