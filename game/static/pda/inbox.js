// GMs' messages stay on the screen until the player has read them.
import { closeDialog } from "../world/dialog.js";
import { byId, h } from "../world/dom.js";
import { recall, remember } from "./memory.js";
import { state, watch } from "./state.js";

let shownId = 0;

function render() {
  const unread = state.messages.find((message) => message.id > Number(recall("read up to")));
  byId("inbox").hidden = !unread;
  if (!unread) return;
  // It may be about an injury, and a dialog would cover it.
  if (unread.id !== shownId) closeDialog();
  shownId = unread.id;
  const markRead = () => {
    remember("read up to", unread.id);
    render();
  };
  byId("inbox").replaceChildren(
    h("p", {}, h("b", {}, gettext("Game master")), unread.text),
    h("button", { class: "button", type: "button", onclick: markRead }, gettext("OK")),
  );
}

export const startInbox = () => watch(["messages"], render);
