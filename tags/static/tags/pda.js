// Printed tags on the PDA: scanned or typed, and the clues that they gave.
import {
  addEntryKind,
  addGpsWish,
  addScannable,
  ask,
  byId,
  fill,
  h,
  needsGps,
  onScan,
  photoOf,
  recall,
  remember,
  sendFromPhoto,
  showRefusal,
  state,
  submit,
  watch,
} from "../pda/toolkit.js";
import { checkedCode } from "./code.js";

/** @typedef {{name: string | null, xp: number, text: string}} Find */

const ROUTE = "tags/claim";

const clueList = h("section", { id: "clues", class: "card" });
const trail = h("section", { id: "tag-trail", class: "sheet", tabindex: 0, hidden: true });

/** Newest first. @returns {string[]} */
const clues = () => recall("clues") ?? [];

function showClues() {
  clueList.hidden = !clues().length;
  clueList.replaceChildren(h("h3", {}, gettext("Clues")), ...clues().map((text) => h("p", {}, text)));
  trail.replaceChildren(
    h("h2", {}, gettext("Clues")),
    ...clues().map((text) => h("p", { class: "card clue" }, text)),
    h("p", { class: "dim" }, gettext("Find a tag, and tap Scan. Its clue will be here.")),
  );
}

/** A map with nothing on it gives way to the clues. */
function coverEmptyMap() {
  const { picture, baseMap, areas } = state.game?.map ?? {};
  const hasMap = needsGps() || state.markers.size || picture || baseMap || areas?.length;
  trail.hidden = Boolean(hasMap);
  byId("map").classList.toggle("under-trail", !hasMap);
}

/** Keeps its clue, and says what it gave. @param {Find} find */
function receive({ name, xp, text }) {
  if (text) remember("clues", [...new Set([text, ...clues()])]);
  showClues();
  const lines = [
    name ? fill(gettext("%(name)s is in your bag."), { name }) : gettext("Tag found."),
    xp && fill(gettext("+%(xp)s XP"), { xp }),
    text && trail.hidden && gettext("You can read its clue under More."),
  ];
  return lines.filter(Boolean).join("\n");
}

/** @param {string} code */
async function claim(code) {
  const label = fill(gettext("Tag %(code)s"), { code });
  const answer = await submit({ kind: "tag", route: ROUTE, body: { code }, label, id: code });
  // The player may be typing the next code by now.
  if (answer?.ok && answer.body.text && !byId("dialog").hasAttribute("open"))
    ask({ title: gettext("Clue"), content: [h("p", { class: "clue" }, answer.body.text)] });
}

async function typeCode() {
  const title = gettext("Type a tag's code");
  const hint = h("p", { class: "dim", role: "status" }, gettext("It is printed under the QR code."));
  const box = h("input", {
    class: "code-box tag-code",
    maxlength: 40,
    placeholder: "XXXX-XXXX-XXX",
    autocomplete: "off",
    autocorrect: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    "aria-label": title,
  });
  const agreed = ask({ title, content: [hint, box], agree: gettext("Send") });
  /** @param {Event} event */
  function catchSlip(event) {
    if (checkedCode(box.value)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    hint.className = "problem";
    hint.textContent = gettext("That code has a slip in it. Compare all 11 characters with the tag.");
    box.focus();
  }
  box.form?.addEventListener("submit", catchSlip, { capture: true });
  const code = (await agreed) && checkedCode(box.value);
  if (code) await claim(code);
}

addEntryKind("tag", { outcome: receive });
onScan("tag", (value, scanned) => {
  const [code, photo] = [checkedCode(value), photoOf(scanned)];
  if (photo) return sendFromPhoto(photo, { route: ROUTE, body: { code: code ?? value }, outcome: receive });
  return code ? claim(code) : showRefusal(gettext("That is not a tag's code."));
});
addScannable({
  isInGame: () => state.game?.hasTags,
  typing: { label: gettext("Type a tag's code"), start: typeCode },
});
addGpsWish(() => (state.game?.hasTags ? false : undefined));
byId("view-more").prepend(clueList);
L.DomEvent.disableClickPropagation(trail).disableScrollPropagation(trail);
byId("map").append(trail);
watch(["game", "markers", "quests", "geiger", "lateParts"], coverEmptyMap);
showClues();
