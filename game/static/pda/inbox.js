// GMs' messages stay on the screen until the player has read them.
import { byId, h } from "../world/dom.js";
import { playerId } from "./api.js";
import { state, watch } from "./state.js";

const KEY = `read-up-to ${playerId}`;

function render() {
  const unread = state.messages.find((message) => message.id > Number(localStorage.getItem(KEY)));
  byId("inbox").hidden = !unread;
  if (!unread) return;
  const markRead = () => {
    localStorage.setItem(KEY, String(unread.id));
    render();
  };
  byId("inbox").replaceChildren(
    h("p", {}, h("b", {}, gettext("Game master")), unread.text),
    h("button", { class: "button", type: "button", onclick: markRead }, gettext("OK")),
  );
}

export const startInbox = () => watch(["messages"], render);
