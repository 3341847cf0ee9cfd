// Pins and revealed players on the map, and the warning for those who are revealed.
import {
  addLook,
  addStrip,
  addTexts,
  clockText,
  fill,
  h,
  isLinked,
  latLng,
  serverNow,
  state,
  update,
  watch,
} from "../pda/toolkit.js";
import "./leading.js";

const OLD_AFTER_MINUTES = 2;

const isStanding = () => Boolean(state.game?.paused || state.game?.ended);
/** @param {string} moment */
const secondsTo = (moment) => (Date.parse(moment) - serverNow()) / 1000;
/** @param {string} moment */
const timeLeft = (moment) =>
  !isStanding() && fill(gettext("%(time)s left"), { time: clockText(Math.max(secondsTo(moment), 0)) });

/** Each has its own sign, since night has no colours. @param {any} marker @param {string} sign @param {string} label */
function signed(marker, sign, label) {
  const html = h("div", {}, h("b", {}, sign), h("span", {}, label));
  html.style.setProperty("--pin", marker.color);
  const icon = L.divIcon({ className: `pin signed ${marker.kind}-marker`, iconSize: [44, 44], html });
  return L.marker(latLng(marker), { icon, bubblingMouseEvents: true });
}

/** @param {any} marker */
function ageOf({ seenAt }) {
  const minutes = Math.floor(-secondsTo(seenAt) / 60);
  return minutes >= OLD_AFTER_MINUTES && fill(gettext("%(minutes)s min"), { minutes });
}

/** @param {(string | false)[]} parts */
const joined = (...parts) => parts.filter(Boolean).join(" · ");

addLook("pin", {
  isScenery: true,
  needsNoGps: true,
  layer: (pin) => signed(pin, "⚐", pin.name),
  describe: (/** @type {any} */ pin) => joined(pin.author, timeLeft(pin.endsAt)),
});
addLook("revealed", {
  isScenery: true,
  layer: (one) => signed(one, "✕", joined(ageOf(one), one.name)),
  describe: (/** @type {any} */ one) => joined(one.teamName, ageOf(one), timeLeft(one.endsAt)),
});
addTexts({
  "There is a new pin on your team's map.": gettext("There is a new pin on your team's map."),
  "You are revealed: others see you on their map.": gettext("You are revealed: others see you on their map."),
  "You now lead your team. The flag on the map has your commands.": gettext(
    "You now lead your team. The flag on the map has your commands.",
  ),
  "Your map shows other players for a while.": gettext("Your map shows other players for a while."),
});

const showWarning = addStrip("revealed");

function warn() {
  const until = /** @type {any} */ (state.player)?.revealedUntil;
  const isRevealed = until && !isStanding() && secondsTo(until) > 0;
  const title = gettext("You are revealed: others see you on their map.");
  showWarning(isRevealed ? { title, lines: [timeLeft(until)], level: "warn" } : null);
}

/** With no signal, nobody else would take them off the map. */
function dropWhatHasEnded() {
  if (isLinked() || isStanding()) return;
  const ended = [...state.markers.values()].filter(
    (/** @type {any} */ one) => ["pin", "revealed"].includes(one.kind) && secondsTo(one.endsAt) <= 0,
  );
  for (const { id } of ended) state.markers.delete(id);
  if (ended.length) update({ markers: state.markers });
}

watch(["player", "game"], warn);
setInterval(() => {
  warn();
  dropWhatHasEnded();
}, 1000);
