// The cease-fire on an actor's page. It is stored, so that it shows again before the server has answered.
import { ceaseFireBand, showCeaseFire } from "../world/cease-fire.js";
import { byId, h } from "../world/dom.js";

/** @typedef {import("../world/cease-fire.js").Emergency} Emergency */

const STORE = `actor ${byId("messages").dataset.point} cease-fire`;
const ALL_CLEAR_MS = 60_000;

const allClear = h("p", { id: "all-clear", class: "warning", role: "alert", hidden: true });
let timer = 0;

/** @type {{emergency: Emergency | null, confirmedAt: string | null}} */
let known = { emergency: null, confirmedAt: null };
try {
  known = JSON.parse(localStorage.getItem(STORE) ?? "null") ?? known;
} catch {
  // Without storage it lasts as long as the page.
}

/** @param {Partial<typeof known>} news */
function learn(news) {
  known = { ...known, ...news };
  try {
    localStorage.setItem(STORE, JSON.stringify(known));
  } catch {
    // As above.
  }
  const { emergency, confirmedAt } = known;
  showCeaseFire(emergency, emergency?.at === confirmedAt, () => learn({ confirmedAt: emergency?.at }));
}

/** @param {Emergency | null} emergency */
export function showEmergency(emergency) {
  if (emergency?.at === known.emergency?.at) return;
  allClear.hidden = Boolean(emergency);
  clearTimeout(timer);
  timer = window.setTimeout(() => (allClear.hidden = true), ALL_CLEAR_MS);
  learn({ emergency });
}

allClear.textContent = gettext("All clear. The cease-fire is over.");
byId("warning").before(allClear);
document.body.prepend(ceaseFireBand());
learn({});
