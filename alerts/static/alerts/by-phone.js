// The ways to call for help that need no data: the number, a prepared SMS, and the position to read aloud.
import { fill, state, timeOf } from "../pda/toolkit.js";
import { lastPlace } from "./call.js";

/** @param {import("../pda/toolkit.js").Fix} fix */
export const coordinates = ({ latitude, longitude }) => `${latitude.toFixed(5)}, ${longitude.toFixed(5)}`;

/** @param {import("../pda/toolkit.js").Fix} fix */
export const accuracyText = ({ accuracy }) => fill(gettext("±%(meters)s m"), { meters: Math.ceil(accuracy) });

/** With the time of the fix, so that it is still true when it is read later. */
export function placeText() {
  const last = lastPlace();
  if (!last) return gettext("No GPS position.");
  const time = timeOf(new Date(last.at).toISOString());
  const place = `${coordinates(last.fix)} (${accuracyText(last.fix)})`;
  return fill(gettext("Position at %(time)s: %(place)s"), { time, place });
}

/** None if the game has no number. @param {string} words @returns {{label: string, href: string}[]} */
export function phoneLinks(words) {
  const number = state.game?.emergencyPhone;
  if (!number) return [];
  const digits = number.replace(/\(0\)|[^\d+]/g, "");
  const sms = [`SOS ${state.player?.name ?? ""}`, words, placeText()].filter(Boolean).join("\n");
  return [
    { label: fill(gettext("Phone %(number)s"), { number }), href: `tel:${digits}` },
    // iPhones want "&body", and all others "?body".
    { label: gettext("Send an SMS"), href: `sms:${digits}?&body=${encodeURIComponent(sms)}` },
  ];
}
