// Asks for the answer, without leaving the page while there is no signal.
import { byId } from "../world/dom.js";
import { timeoutSignal } from "../world/http.js";

const EVERY_MS = 4000;

async function look() {
  const signal = timeoutSignal(3 * EVERY_MS);
  const answer = await fetch(location.href, { method: "HEAD", signal }).catch(() => null);
  byId("no-link").hidden = Boolean(answer?.ok);
  if (answer?.status === 200) location.reload();
  else setTimeout(look, EVERY_MS);
}

look();
