// The top bar and the banners under it.
import { byId, fill, h } from "../world/dom.js";
import { groundWarning } from "./ground.js";
import { WORST_USABLE_ACCURACY } from "./position.js";
import { state, watch } from "./state.js";

/** @param {string} id @param {string[]} reading its level and its text */
function setLamp(id, [level, text]) {
  byId(id).dataset.level = level;
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function linkLamp() {
  return {
    live: ["good", gettext("Live")],
    connecting: ["warn", gettext("Connecting")],
    polling: ["warn", gettext("Slow link")],
    offline: ["bad", gettext("Offline")],
  }[state.link];
}

function gpsLamp() {
  if (state.gps === "practice" || (state.game?.practice && !state.fix)) return ["warn", gettext("Practice")];
  if (!state.fix) return [state.gps === "searching" ? "warn" : "bad", gettext("No GPS")];
  const level = state.fix.accuracy > WORST_USABLE_ACCURACY ? "bad" : "good";
  return [level, fill(gettext("GPS ±%(meters)s m"), { meters: Math.round(state.fix.accuracy) })];
}

function banners() {
  const needsGps = state.game && !state.game.practice;
  return [
    groundWarning(),
    state.game?.paused && gettext("The game is paused."),
    state.link === "offline" && gettext("No connection. The map may be out of date."),
    needsGps &&
      state.gps === "denied" &&
      gettext("Location is blocked. Allow it for this site in your browser's settings."),
    needsGps &&
      state.gps === "unavailable" &&
      gettext("Browsers give GPS only to https:// pages. Ask a game master for the secure link."),
  ].filter((text) => typeof text === "string");
}

export function startStatus() {
  watch(["player"], () => {
    if (!state.player) return;
    byId("player-name").textContent = state.player.name;
    byId("player-xp").textContent = fill(gettext("%(xp)s XP"), state.player);
  });
  watch(["link", "gps", "fix", "game"], () => {
    setLamp("link-state", linkLamp());
    setLamp("gps-state", gpsLamp());
    const texts = banners();
    if (byId("banners").textContent !== texts.join(""))
      byId("banners").replaceChildren(...texts.map((text) => h("p", {}, text)));
  });
}
