// The player's badge. It is fetched once and kept, so that it shows with no signal.
import { closeDialog } from "../world/dialog.js";
import { send } from "./connection/api.js";
import { recall, remember } from "./storage/memory.js";
import { showRefusal } from "./screen/notices.js";
import { showQr } from "./qr-dialog.js";
import { state } from "./state.js";

// A new card makes the old badge void.
const card = document.documentElement.dataset.linkDigest;
/** @type {Promise<string | null> | null} */
let fetching = null;
let isShowing = false;

async function fetchBadge() {
  const answer = await send("badge");
  fetching = null;
  if (answer?.ok) remember("badge", { card, qr: answer.body.qr });
  return answer?.ok ? answer.body.qr : null;
}

/** Call it as soon as the badge may come to be needed. @returns {Promise<string | null>} */
export async function keepBadge() {
  const kept = recall("badge");
  return kept && kept.card === card ? kept.qr : (fetching ??= fetchBadge());
}

/** @param {string} hint */
export async function showBadge(hint) {
  const qr = await keepBadge();
  if (!qr) return showRefusal(gettext("No signal. Show your card instead, or say your name."));
  const closed = showQr({ title: state.player?.name ?? "", qr, hint });
  isShowing = true;
  await closed;
  isShowing = false;
}

export const hideBadge = () => isShowing && closeDialog();
