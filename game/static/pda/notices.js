import { byId, h } from "../world/dom.js";

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;

/** @param {string} text @param {string} [style] */
export function showNotice(text, style = "") {
  const list = byId("notices");
  for (const old of [...list.children]) if (old.textContent === text || old.matches(".refusal")) old.remove();
  const notice = h("p", { class: `notice ${style}` }, text);
  list.append(notice);
  if (list.children.length > MOST_SHOWN) list.firstElementChild?.remove();
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** @param {string} text */
export const showRefusal = (text) => showNotice(text, "refusal");
