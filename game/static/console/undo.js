// The line that confirms a removal, with its Undo button.
import { byId, h } from "../world/dom.js";
import { call, read } from "./api.js";

const SHOWN_MS = 30_000;

/** The change is looked up, since the answer to the removal may have been lost. @param {string} rowId */
export async function offerUndo(rowId) {
  /** @type {{id: number, title: string, undoneAt: string | null, subjects: {id: string}[]}[]} */
  const changes = (await read("changes?limit=10"))?.items ?? [];
  const change = changes.find(({ subjects }) => subjects.some(({ id }) => id === rowId));
  if (!change || change.undoneAt) return;
  const undo = async () => {
    if (await call("POST", `changes/${change.id}/undo`)) line.remove();
  };
  /** @type {HTMLElement} */
  const line = h(
    "p",
    { class: "undo-offer", role: "status" },
    h("span", {}, change.title),
    h("button", { type: "button", onclick: undo }, gettext("Undo")),
    h("button", { type: "button", "aria-label": gettext("Close"), onclick: () => line.remove() }, "✕"),
  );
  const bar = byId("crew-bar");
  bar.querySelector(".undo-offer")?.remove();
  bar.append(line);
  setTimeout(() => line.remove(), SHOWN_MS);
}
