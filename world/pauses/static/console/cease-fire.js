// The Cease fire button, and the banner that stays until the all-clear.
import { ask } from "../world/dialog.js";
import { byId, fill, h } from "../world/dom.js";
import { call, read } from "./api.js";
import { ignoreSecondTap } from "./double-tap.js";
import { reachLine } from "./reach.js";
import { button, command, may } from "./registry.js";
import { askToResume } from "./resuming.js";
import { SIREN, addAlarm } from "./siren.js";
import { showOnConsole, state, timeOfDay, watch } from "./state.js";

const COUNT_EVERY_MS = 2000;

const [heading, words] = [h("b", { role: "alert" }), h("p")];
const confirmations = button("", () => showOnConsole("receipts"));
const banner = h(
  "section",
  { id: "cease-fire-banner", hidden: true },
  h("div", {}, heading, words),
  confirmations,
  command("run", gettext("All clear"), giveAllClear, "primary"),
);
/** @type {string | null | undefined} The time of the one that is shown; undefined until the server has spoken. */
let shownAt;
let [isNews, isCalling, isCounting] = [false, false, false];

async function callCeaseFire() {
  ignoreSecondTap();
  const label = gettext("What should everyone do? (optional)");
  const standing = state.game?.emergency?.text;
  const placeholder = gettext("Stop playing at once, and stay where you are.");
  const box = h("textarea", { maxlength: 500, rows: 3, placeholder }, standing);
  const about = standing
    ? gettext("A cease-fire is in force. New words sound on every PDA again.")
    : gettext(
        "For a real emergency. The game pauses, and every PDA sounds and shows this until the all-clear.",
      );
  const content = [h("p", {}, about), reachLine(), h("label", {}, label, box)];
  if (!(await ask({ title: gettext("Cease fire?"), content, agree: gettext("Cease fire"), style: "alarm" })))
    return;
  ignoreSecondTap();
  isCalling = true;
  const game = await call("POST", "game/emergency", { text: box.value });
  if (!game || game.emergency.at === shownAt) isCalling = false;
}

function giveAllClear() {
  ignoreSecondTap();
  return askToResume({
    title: gettext("Give the all-clear?"),
    about: state.game?.endedAt
      ? gettext("The cease-fire ends on every PDA. The game stays over.")
      : gettext("The cease-fire ends on every PDA, and the game goes on."),
    agree: gettext("All clear"),
    route: "game/all-clear",
    body: { at: shownAt },
  });
}

async function count() {
  const id = state.game?.emergency?.messageId;
  if (!id || isCounting || !may("look")) return;
  isCounting = true;
  const message = await read(`messages/${id}`);
  isCounting = false;
  if (!message || id !== state.game?.emergency?.messageId) return;
  const values = { count: message.unreadCount, all: message.readCount + message.unreadCount };
  confirmations.hidden = false;
  confirmations.textContent = message.unreadCount
    ? fill(gettext("Not confirmed by %(count)s of %(all)s"), values)
    : gettext("Everyone has confirmed");
}

function render() {
  if (!state.game) return;
  const { emergency } = state.game;
  const at = emergency?.at ?? null;
  if (at === shownAt) return;
  // It sounds for the others, and not for whoever called it or opens a page later.
  [isNews, isCalling, shownAt] = [shownAt !== undefined && !isCalling, false, at];
  [banner.hidden, confirmations.hidden] = [!emergency, true];
  if (!emergency) return;
  heading.textContent = fill(gettext("Cease fire since %(time)s"), { time: timeOfDay(emergency.at) });
  words.textContent = emergency.text;
  count();
}

export function startCeaseFire() {
  byId("crew-bar").prepend(banner);
  const control = document.getElementById("cease-fire");
  control?.addEventListener("click", callCeaseFire);
  control?.removeAttribute("disabled");
  addEventListener("click", () => (isNews = false));
  addAlarm(() => (shownAt ? { title: gettext("Cease fire"), tune: isNews ? SIREN : null } : null));
  watch(["game"], render);
  setInterval(count, COUNT_EVERY_MS);
}
