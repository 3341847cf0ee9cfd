// The GM's messages to players.
import { ask } from "../world/dialog.js";
import { byId, fill, h } from "../world/dom.js";
import { call } from "./api.js";
import { startReceipts } from "./receipts.js";
import { state } from "./state.js";

/** @typedef {import("./state.js").Row} Row */

/** @typedef {{text: string, urgent: boolean, teamIds?: string[]}} Draft */

/** @type {Map<string | undefined, Draft>} Not sent yet, by the player's id. */
const drafts = new Map();

/** A box for each team, in a game that has any. @param {string[]} ticked */
function teamChoice(ticked) {
  /** @type {{id: string, name: string}[]} */
  const teams = state.game?.teams ?? [];
  const boxes = teams.map(({ id }) =>
    h("input", { type: "checkbox", value: id, checked: ticked.includes(id) }),
  );
  const labels = teams.map(({ name }, index) => h("label", { class: "urgent-choice" }, boxes[index], name));
  const legend = h("legend", {}, gettext("Only to these teams. With none ticked, to all players."));
  return {
    content: teams.length ? [h("fieldset", { class: "team-choice" }, legend, ...labels)] : [],
    chosen: () => boxes.filter((box) => box.checked).map((box) => box.value),
  };
}

/** If it fails, the dialog comes back with the text. @param {Draft} draft @param {Row} [player] */
async function send(draft, player) {
  drafts.delete(player?.id);
  if (await call("POST", "messages", { ...draft, playerId: player?.id })) return;
  drafts.set(player?.id, draft);
  // The GM may have gone on to another question.
  if (!byId("dialog").hasAttribute("open")) await sendMessage(player);
}

/** @param {Row} [player] */
export async function sendMessage(player) {
  const draft = drafts.get(player?.id);
  const teams = player ? null : teamChoice(draft?.teamIds ?? []);
  const toMany = teams?.content.length ? gettext("Message to players") : gettext("Message to all players");
  const title = player ? fill(gettext("Message to %(name)s"), { name: player.name }) : toMany;
  const box = h("textarea", { required: true, maxlength: 500, rows: 3, "aria-label": title }, draft?.text);
  const urgent = h("input", { type: "checkbox", checked: draft?.urgent });
  const label = gettext("Urgent: covers the screen and sounds, even in night mode");
  const content = [box, ...(teams?.content ?? []), h("label", { class: "urgent-choice" }, urgent, label)];
  const agreed = await ask({ title, content, agree: gettext("Send") });
  const written = { text: box.value, urgent: urgent.checked, teamIds: teams?.chosen() };
  if (agreed) await send(written, player);
  else if (written.text.trim()) drafts.set(player?.id, written);
  else drafts.delete(player?.id);
}

export function startMessages() {
  byId("message-all").addEventListener("click", () => sendMessage());
  // On a slow link the page is there long before this script.
  byId("message-all").removeAttribute("disabled");
  startReceipts();
}
