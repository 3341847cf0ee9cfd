// Shows the game's cease-fire, and tells the player when play goes on.
import { ceaseFireBand, showCeaseFire } from "../../world/cease-fire.js";
import { byId } from "../../world/dom.js";
import { confirmMessages } from "../inbox/messages.js";
import { recall, remember } from "../storage/memory.js";
import { showNews } from "../screen/notices.js";
import { state, watch } from "../state.js";

const MOST_REMEMBERED = 20;

/** @type {number[]} Their times, since the message that takes the receipt may reach the inbox only later. */
let confirmed = recall("cease-fires confirmed") ?? [];
/** @type {import("../types").Game | null} */
let before = null;

/** @param {number[]} times */
const messagesAt = (times) =>
  state.inbox.filter((message) => message.ceaseFire && times.includes(Date.parse(message.sentAt)));

function render() {
  const emergency = state.game?.emergency;
  const at = Date.parse(emergency?.at ?? "");
  const unsent = messagesAt(confirmed).filter((message) => !message.read);
  if (unsent.length) confirmMessages(unsent.map((message) => message.id));
  showCeaseFire(emergency, confirmed.includes(at) || messagesAt([at]).some(({ read }) => read), () => {
    confirmed = [at, ...confirmed].slice(0, MOST_REMEMBERED);
    remember("cease-fires confirmed", confirmed);
    render();
  });
}

/** From the state and not from a notice, which a phone that polls or had no signal never gets. */
function tellOfChange() {
  const { game } = state;
  if (game && !game.emergency) {
    if (before?.emergency) showNews(gettext("All clear. The cease-fire is over."));
    else if (before?.paused && !game.paused && !game.ended) showNews(gettext("The game goes on."));
  }
  before = game;
}

export function startCeaseFire() {
  byId("banners").before(ceaseFireBand());
  watch(["game", "inbox"], render);
  watch(["game"], tellOfChange);
}
