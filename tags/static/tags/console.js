// Tags have no place on the map, so a button in the toolbar counts and lists them.
import {
  addKind,
  addToolbarButton,
  ask,
  button,
  call,
  closeDialog,
  command,
  editLink,
  fill,
  h,
  phaseFact,
  select,
  state,
  watch,
} from "../console/toolkit.js";

/** @typedef {import("../console/toolkit.js").Row} Row */

const MOST_NAMED = 5;
const STATES = { out: gettext("Still out"), taken: gettext("Taken"), void: gettext("Void") };

const list = h("div", { id: "tag-list" });
const opener = addToolbarButton("tags-out", "", showList, "look");
opener.hidden = true;
/** @type {Row[]} */
let tags = [];

/** @param {Row} tag */
const prize = ({ item, xp }) => [item, xp && fill(gettext("%(xp)s XP"), { xp })].filter(Boolean).join(", ");

/** @param {Row} tag */
function foundBy({ finders }) {
  const names =
    finders.length > MOST_NAMED
      ? `${finders.slice(0, MOST_NAMED).join(", ")} +${finders.length - MOST_NAMED}`
      : finders.join(", ");
  return names && fill(gettext("Found by %(names)s"), { names });
}

/** @param {Row} tag */
const facts = (tag) => [
  tag.note,
  prize(tag),
  tag.forEveryone && gettext("For every player"),
  phaseFact(tag),
  foundBy(tag),
];

/** @param {Row} tag */
function line(tag) {
  const open = () => {
    closeDialog();
    select(`tag:${tag.id}`);
  };
  return h("li", {}, button(tag.name, open), h("span", {}, facts(tag).filter(Boolean).join(" · ")));
}

function drawList() {
  list.replaceChildren(
    ...Object.entries(STATES).flatMap(([name, label]) => {
      const group = tags.filter((tag) => tag.state === name);
      return group.length ? [h("h3", {}, `${label} (${group.length})`), h("ul", {}, ...group.map(line))] : [];
    }),
  );
}

async function showList() {
  drawList();
  await ask({ title: gettext("Tags"), content: [list] });
}

/** @param {Row} tag */
async function voidTag(tag) {
  const question = {
    title: fill(gettext("Void %(name)s?"), { name: tag.name }),
    content: [h("p", {}, gettext("Nobody can claim it any more. What it has given stays given."))],
    agree: gettext("Void it"),
  };
  if (await ask(question)) await call("DELETE", `tags/${tag.id}`);
}

watch(["rows"], () => {
  const now = [...state.rows.values()]
    .filter((row) => row.kind === "tag")
    .sort((a, b) => a.number - b.number);
  if (now.length === tags.length && now.every((tag, index) => tag === tags[index])) return;
  tags = now;
  const count = tags.filter((tag) => tag.state === "out").length;
  opener.hidden = !tags.length;
  opener.textContent = fill(gettext("Tags out: %(count)s"), { count });
  if (list.checkVisibility?.() ?? list.isConnected) drawList();
});

addKind("tag", {
  layers: {},
  stateLabels: STATES,
  card: (tag) => ({
    facts: facts(tag),
    actions: [tag.state === "out" && command("own", gettext("Void it"), () => voidTag(tag)), editLink(tag)],
  }),
});
