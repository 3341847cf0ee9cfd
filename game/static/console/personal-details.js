// Shows who is behind a player, and whom to ring. Only owners and marshals are given these details.
import { h } from "../world/dom.js";

const NUMBER = /(\+?\(?\d(?:[ ()./-]{0,3}\d){5,14})/;

/** The details that every game has a use for. @returns {Map<string, string>} */
export const usualDetails = () =>
  new Map([
    ["realName", gettext("Real name")],
    ["phone", gettext("Phone")],
    ["emergencyContact", gettext("Emergency contact")],
    ["medical", gettext("Medical note")],
  ]);

/** "+49 (0)170" is dialled without its zero. @param {string} number */
const dialled = (number) => number.replace(/^(\+\d+ ?)\(0\)/, "$1").replace(/[^+\d]/g, "");

/** @param {string} text */
const withPhoneLinks = (text) =>
  text.split(NUMBER).map((part, at) => (at % 2 ? h("a", { href: `tel:${dialled(part)}` }, part) : part));

/** A paragraph for each usual detail that is known, the most urgent first. @param {Record<string, string>} details */
export function personalLines(details) {
  const labels = usualDetails();
  return ["medical", "phone", "emergencyContact", "realName"]
    .filter((key) => details[key])
    .map((key) => {
      const text = details[key] ?? "";
      const parts = key === "phone" || key === "emergencyContact" ? withPhoneLinks(text) : [text];
      return h("p", { class: key }, `${labels.get(key)}: `, ...parts);
    });
}
