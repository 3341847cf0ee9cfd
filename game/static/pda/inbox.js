// GMs' messages stay on the screen until the player has read them.
import { byId, h } from "../world/dom.js";
import { recall, remember } from "./memory.js";
import { state, watch } from "./state.js";

function render() {
  const unread = state.messages.find((message) => message.id > Number(recall("read up to")));
  byId("inbox").hidden = !unread;
  if (!unread) return;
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
