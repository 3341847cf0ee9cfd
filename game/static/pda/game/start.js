// Before the event's start: the countdown, and the end of practice.
import { clockText } from "../../world/clock.js";
import { fill } from "../../world/dom.js";
import { recall, remember } from "../storage/memory.js";
import { showNews } from "../screen/notices.js";
import { addBanner, addBar } from "../registry.js";
import { askServerTime, secondsUntil } from "../clock/server-clock.js";
import { serverNow } from "../clock/steady-clock.js";
import { state, update, watch } from "../state.js";

const DAY_SECONDS = 86_400;

/** With no signal the time that the phone has kept must do, or it would never let play begin. */
function secondsLeft() {
  const { startsAt, ended } = state.game ?? {};
  if (!startsAt || ended) return 0;
  return Math.max(secondsUntil(startsAt) ?? (Date.parse(startsAt) - serverNow()) / 1000, 0);
}

function countdown() {
  const seconds = secondsLeft();
  if (!seconds) return null;
  const time =
    seconds < 2 * DAY_SECONDS
      ? clockText(seconds)
      : fill(gettext("%(days)s days"), { days: Math.floor(seconds / DAY_SECONDS) });
  const text = state.game?.practice
    ? gettext("This is practice. The game starts in %(time)s.")
    : gettext("The game starts in %(time)s.");
  return fill(text, { time });
}

const follow = () => update({ isEarly: !state.game?.practice && secondsLeft() > 0 });

function tellOfReset() {
  if (!state.game) return;
  const [known, resetAt] = [recall("reset at"), state.game.resetAt ?? ""];
  remember("reset at", resetAt);
  if (known !== null && known !== resetAt) showNews(gettext("Play has been reset. Everyone starts anew."));
}

export function startStarting() {
  addBanner(countdown);
  addBar(
    () => state.isEarly && { label: gettext("Not started"), text: gettext("The game has not started yet.") },
  );
  watch(["game"], () => {
    if (state.game?.startsAt) askServerTime();
    follow();
    tellOfReset();
  });
  setInterval(follow, 1000);
}
