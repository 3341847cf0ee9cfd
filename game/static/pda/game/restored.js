// After a move to a spare server, what the PDA had shown as confirmed may be gone. The player is told once.
import { fill } from "../../world/dom.js";
import { timeOf } from "../../world/message-parts.js";
import { showLoss } from "../screen/notices.js";
import { state } from "../state.js";
import { recall, remember } from "../storage/memory.js";

export function tellOfRestore() {
  const since = state.game?.restoredFrom;
  if (!since || recall("restored from") === since) return;
  remember("restored from", since);
  const text = gettext(
    "The server had to go back to %(time)s. If you called for help since then, call again. If something is missing, tell a marshal.",
  );
  showLoss(fill(text, { time: timeOf(since) }));
}
