// The top bar and the banners under it.
import { byId, fill, h } from "../../world/dom.js";
import { groundWarning } from "../position/boundaries.js";
import { WORST_USABLE_ACCURACY, gpsProblem, isCoarse, secondsSinceFix } from "../position/gps.js";
import { needsGps } from "../position/need.js";
import { registered } from "../registry.js";
import { state, watch } from "../state.js";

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

function staleness() {
  if (state.link !== "offline") return null;
  if (!state.heardAt) return gettext("No connection.");
  const minutes = Math.floor((Date.now() - state.heardAt) / 60_000);
  if (minutes < 1) return gettext("No connection. What you see is less than a minute old.");
  return fill(gettext("No connection. What you see is %(minutes)s min old."), { minutes });
}

function gpsAdvice() {
  if (isCoarse())
    return gettext(
      "Precise location seems to be off. iPhone: Settings › Privacy & Security › Location Services › Safari Websites › Precise Location. Android: Settings › Apps › your browser › Permissions › Location › Use precise location.",
    );
  if (state.gps !== "lost") return null;
  const seconds = secondsSinceFix();
  if (seconds === null)
    return state.game?.practice ? null : gettext("No GPS. Check that location is on, and find open sky.");
  return seconds < 60
    ? fill(gettext("No GPS. The last fix is %(seconds)s s old."), { seconds })
    : fill(gettext("No GPS. The last fix is %(minutes)s min old."), { minutes: Math.floor(seconds / 60) });
}

function render() {
  setLamp("link-state", linkLamp());
  setLamp("gps-state", gpsLamp());
  byId("gps-state").hidden = !needsGps();
  // Practice mode needs no GPS on the laptop itself, but a phone with none is still told why.
  const gps = state.game?.practice && state.gps === "denied" ? null : (gpsProblem() ?? gpsAdvice());
  const paused = state.game?.paused && !state.game.ended && gettext("The game is paused.");
  const banners = [
    [groundWarning(), "bad"],
    [paused, "warn"],
    ...registered.banners.map(({ text, level }) => [text(), level]),
    [staleness(), "quiet"],
    [needsGps() && gps, "warn"],
  ].filter(([text]) => typeof text === "string");
  // In place, since a countdown would pull a line from under a finger each second.
  const lines = byId("banners").children;
  while (lines.length > banners.length) lines[lines.length - 1].remove();
  banners.forEach(([text, level], index) => {
    const line = lines[index] ?? byId("banners").appendChild(h("p"));
    if (line.textContent === text) return;
    line.textContent = String(text);
    line.setAttribute("data-level", String(level));
  });
}

export function startStatus() {
  watch(["player"], () => {
    if (!state.player) return;
    byId("player-name").textContent = state.player.name;
    byId("player-xp").textContent = fill(gettext("%(xp)s XP"), { xp: state.player.xp });
    byId("player-team").textContent = state.player.team?.name ?? "";
    byId("pda").style.setProperty("--team", state.player.team?.color ?? null);
  });
  watch(["link", "gps", "fix", "game"], render);
  setInterval(render, 1000);
}
