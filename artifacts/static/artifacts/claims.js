// The player's own claims, kept on the phone. The server does not say whose a claim is, and lets one
// run on after a reload or a lost cancel.
import { isLinked, poll, recall, remember, request, state } from "../pda/toolkit.js";
import { runsOnPhone } from "./spots.js";

/** @typedef {{phase: "held" | "dropped" | "over", at: number}} Claim */

// A hold renews its claim as it runs. One that has stopped doing so has lost its page.
const SILENT_MS = 3000;
// Until the next poll, the map may still show a claim that is over.
const ECHO_MS = 10_000;
const SERVER_GRACE_SECONDS = 30;

/** @type {Map<string, Promise<boolean>>} */
const cancelling = new Map();

/** @returns {Record<string, Claim>} */
const claims = () => recall("claims") ?? {};

/** @param {Claim} claim */
const ageOf = (claim) => Math.abs(Date.now() - claim.at);

/** @param {string} markerId @param {Claim["phase"] | null} phase */
export function noteClaim(markerId, phase) {
  const all = claims();
  if (phase) all[markerId] = { phase, at: Date.now() };
  else delete all[markerId];
  remember("claims", all);
}

/** @param {string} markerId */
export const isOwnClaim = (markerId) => markerId in claims();

/** A hold last heard of does not bar one on the phone. @param {import("../pda/toolkit.js").Marker} marker */
export const isRivals = (marker) => marker.state === "extracting" && !runsOnPhone() && !isOwnClaim(marker.id);

/** It leaves a rival's claim alone. @param {string} markerId @returns {Promise<boolean>} whether it arrived */
export function cancelClaim(markerId) {
  const send = async () => {
    const claim = claims()[markerId];
    const { ok } = await request("artifacts/extract/cancel", { markerId });
    const lapsesMs = ((state.game?.holdSeconds ?? 0) + SERVER_GRACE_SECONDS) * 1000;
    if (ok && claim) noteClaim(markerId, ageOf(claim) > lapsesMs ? null : "over");
    cancelling.delete(markerId);
    return ok;
  };
  const sent = cancelling.get(markerId) ?? send();
  cancelling.set(markerId, sent);
  return sent;
}

/** Gives up what no hold stands behind. @param {string} [except] the marker that this page is holding */
export function tidyClaims(except) {
  if (!isLinked()) return;
  for (const [id, claim] of Object.entries(claims())) {
    if (id === except || id === recall("unsent hold")?.marker.id || cancelling.has(id)) continue;
    if (claim.phase === "over") {
      if (state.markers.get(id)?.state !== "extracting" || ageOf(claim) > ECHO_MS) noteClaim(id, null);
    } else if (claim.phase === "dropped" || ageOf(claim) > SILENT_MS) cancelClaim(id).then(poll);
  }
}
