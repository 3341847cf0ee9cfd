// The readings in the toolbar and the warnings beneath it.
import { clockText } from "../world/clock.js";
import { byId, fill, h } from "../world/dom.js";
import { signInLink } from "./api.js";
import { SILENT_MS } from "./looks.js";
import { addWarning, button, registered } from "./registry.js";
import { onChange, serverNow, state, timeOfDay } from "./state.js";

// A timer waits for the next sweep, so a few seconds' delay is normal.
const LATE_AFTER_SECONDS = 5;
const DAY_MS = 86_400_000;

/** @type {Map<Function, HTMLElement>} Kept from one second to the next, so that a press is never lost. */
const lines = new Map();

/** @param {Element} element @param {string} text */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function describeTimers() {
  if (!state.live || !state.health || state.game?.endedAt) return "";
  const { stalled, overdueSeconds: seconds } = state.health;
  if (state.game?.pausedAt) return gettext("Timers are paused.");
  if (seconds > LATE_AFTER_SECONDS) return fill(gettext("Timers are %(seconds)s s late."), { seconds });
  return stalled ? gettext("Timers may run late.") : gettext("Timers are running on time.");
}

function describeBackup() {
  if (!state.live || !state.health?.backedUpAt) return "";
  const minutes = Math.floor((serverNow() - state.health.backedUpAt) / 60_000);
  if (minutes < 1) return gettext("Backed up just now.");
  if (minutes < 120) return fill(gettext("Backed up %(minutes)s min ago."), { minutes });
  const hours = Math.floor(minutes / 60);
  if (hours < 48) return fill(gettext("Backed up %(hours)s h ago."), { hours });
  return fill(gettext("Backed up %(days)s days ago."), { days: Math.floor(hours / 24) });
}

function warnOfDisk() {
  const megabytes = state.health?.lowDiskMegabytes;
  if (typeof megabytes !== "number") return "";
  if (!megabytes)
    return gettext("The server’s disk is full, so play cannot be saved. Delete other files on it now.");
  const text = gettext(
    "The server’s disk has only %(megabytes)s MB left. Make room: play stops when it is full.",
  );
  return fill(text, { megabytes });
}

const warnOfCertificate = () =>
  state.health?.certificateEndsTooSoon &&
  gettext(
    "The server’s certificate ends before the event does, and is not being renewed. See Check-in → Connection.",
  );

function warnOfRestore() {
  const since = state.game?.restoredFrom;
  if (!since || localStorage.getItem("restored from") === String(since)) return null;
  const text = gettext("The server was restored from a backup. What happened after %(time)s may be missing.");
  return fill(text, { time: timeOfDay(since) });
}

function warnOfBackups() {
  const problem = state.health?.backupProblem;
  if (problem === "second-disk")
    return gettext(
      "The backup disk is unplugged, full or locked. Until it works again, backups stay on the server.",
    );
  if (problem === "no-key")
    return gettext(
      "Backups lack the players' details until the server's owner signs in again with their password.",
    );
  if (problem === "overdue")
    return gettext("A backup is overdue. Check the backup disk, and restart the server.");
  return problem && gettext("The last backup failed. The server’s window says why.");
}

/** @param {number} moment */
function timeUntil(moment) {
  const left = moment - serverNow();
  if (left < 2 * DAY_MS) return clockText(left / 1000);
  return fill(gettext("%(days)s days"), { days: Math.floor(left / DAY_MS) });
}

/** The start and the end are calendar times, which a pause does not move. */
function describeEvent() {
  const { startsAt, endsAt, endedAt } = state.game ?? {};
  if (endedAt) return gettext("ended");
  if (startsAt && startsAt > serverNow())
    return fill(gettext("starts in %(time)s"), { time: timeUntil(startsAt) });
  if (!endsAt) return "";
  if (endsAt <= serverNow()) return gettext("past the planned end");
  return fill(gettext("ends in %(time)s"), { time: timeUntil(endsAt) });
}

function describeOnline() {
  // With no connection every player would seem to fall silent.
  if (!state.live) return "";
  const players = [...state.rows.values()].filter((row) => row.kind === "player");
  const since = serverNow() - SILENT_MS;
  const online = players.filter((row) => (row.seenAt ?? 0) >= since).length;
  return fill(gettext("%(online)s of %(all)s players online"), { online, all: players.length });
}

function showReadings() {
  if (!state.game) return;
  byId("clock").title = state.game.timeZone;
  write(byId("clock"), [timeOfDay(serverNow()), describeEvent()].filter(Boolean).join(" · "));
  write(byId("online"), describeOnline());
  write(byId("timers"), describeTimers());
  write(byId("backup"), describeBackup());
  byId("backup").hidden = !byId("backup").textContent;
}

function showWarnings() {
  for (const warning of registered.warnings) {
    const text = warning() || "";
    let line = lines.get(warning);
    if (text && !line) {
      line = byId("warnings").appendChild(h("p", {}, h("span"), registered.warningActions.get(warning)));
      lines.set(warning, line);
    }
    if (text && line) write(line.children[0], text);
    else if (lines.delete(warning)) line?.remove();
  }
}

export function showStatus() {
  showReadings();
  showWarnings();
}

export function startStatus() {
  addWarning(
    () => state.signedOut && gettext("You are signed out. What you see is out of date."),
    signInLink(),
  );
  addWarning(
    () =>
      !state.live &&
      !state.signedOut &&
      gettext(
        "No connection to the server. What you see may be out of date. If this lasts, reload the page.",
      ),
  );
  addWarning(
    () =>
      state.health?.stalled &&
      // A full disk stops it too, and no restart helps.
      state.health.lowDiskMegabytes !== 0 &&
      gettext("The background worker has stopped. Timers fire only while players move. Restart the server."),
  );
  addWarning(warnOfDisk);
  addWarning(warnOfBackups);
  const understood = () => localStorage.setItem("restored from", state.game?.restoredFrom);
  addWarning(warnOfRestore, button(gettext("Got it"), understood));
  addWarning(warnOfCertificate);
  addWarning(
    () =>
      Boolean(state.game?.pausedAt && !state.game.endedAt && !state.game.emergency) &&
      gettext("The game is paused: timers stand still and players cannot act."),
  );
  byId("online").title = gettext("Players whose phone has sent a position in the last two minutes");
  onChange(["game", "heardAt", "live", "signedOut"], showStatus);
  setInterval(showStatus, 1000);
}
