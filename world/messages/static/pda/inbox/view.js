// A GM's message stays on the screen until the player has read it, and in the inbox after that.
import { waitsForAllClear } from "../../world/cease-fire.js";
import { byId, fill, h } from "../../world/dom.js";
import { coverWith, messageCard, messageText, okButton, startCover } from "../../world/gm-messages.js";
import { confirmMessages, replyTo, startMailbox } from "./messages.js";
import { askForText } from "./writing.js";
import { state, watch } from "../state.js";
import { addTab } from "../screen/tabs.js";

const ENVELOPE = "M3 5h18v14H3zM3 6l9 7 9-7";

/** Under a dialog it waits, so that nothing half typed is lost. @param {import("../types").InboxMessage | undefined} message */
function showBanner(message) {
  byId("inbox").hidden = !message;
  if (!message) return byId("inbox").replaceChildren();
  byId("inbox").replaceChildren(
    messageText(message),
    okButton(() => confirmMessages([message.id])),
  );
}

/** @param {import("../types").InboxMessage} message */
async function answer({ id, text }) {
  const more = [h("p", { class: "dim" }, text)];
  const typed = await askForText({ title: gettext("Answer the game master"), draft: `reply ${id}`, more });
  if (typed) replyTo(id, typed);
}

/** @param {import("../types").InboxMessage} message */
function inboxCard(message) {
  const card = messageCard(message, message.read ? undefined : () => confirmMessages([message.id]));
  // One that is shown from the stored plan is not the server's yet.
  if (message.sender || message.id < 0) return card;
  const replies = (message.replies ?? []).map((text) =>
    h("p", { class: "dim" }, fill(gettext("You: %(text)s"), { text })),
  );
  const button = h(
    "button",
    { class: "button", type: "button", onclick: () => answer(message) },
    gettext("Answer"),
  );
  card.append(h("footer", {}, ...replies, button));
  return card;
}

/** What asks for the player's attention now. */
export const pressingMessages = () =>
  state.inbox.filter((one) => !one.read && !one.early && !waitsForAllClear(one, state.game?.emergency));

export function startInbox() {
  const { tab, view } = addTab("inbox", gettext("Inbox"), ENVELOPE);
  const count = tab.appendChild(h("small", { id: "inbox-count" }));
  startCover();
  startMailbox();
  watch(["inbox", "game"], () => {
    const waiting = pressingMessages();
    coverWith(waiting, confirmMessages);
    showBanner(waiting.find((message) => !message.urgent));
  });
  watch(["inbox"], () => {
    tab.hidden = !state.inbox.length;
    count.textContent = String(state.inbox.filter((message) => !message.read).length || "");
    view.replaceChildren(h("h2", {}, gettext("Inbox")), ...state.inbox.map(inboxCard));
  });
}
