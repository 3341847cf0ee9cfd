// The battery, where the browser tells it: Chrome does, and Safari and Firefox do not.
import { update } from "../state.js";

export async function startBattery() {
  const battery = await Reflect.get(navigator, "getBattery")
    ?.call(navigator)
    .catch(() => null);
  if (!battery) return;
  const read = () =>
    update({ battery: { percent: Math.round(battery.level * 100), charging: battery.charging } });
  for (const change of ["levelchange", "chargingchange"]) battery.addEventListener(change, read);
  read();
}
