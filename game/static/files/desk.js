// The check-in desk: find a player, tick off what they have done, and correct their details.
import { call, read } from "../console/api.js";
import { personalLines, usualDetails } from "../console/personal-details.js";
import { ask } from "../world/dialog.js";
import { byId, fill, h, pageData } from "../world/dom.js";

/** @typedef {{id: string, name: string, teamId: string | null, details: Record<string, string>}} Player */

const PAGE_SIZE = 1000;
const MOST_SHOWN = 300;
const REREAD_MS = 10_000;
const YES = /^(yes|y|x|1|true|ok|paid|signed|ja|wahr|bezahlt|так|сплачено|оплачено|✓|✔)$/i;
const NO = /^(|-|no|n|0|false|unpaid|pending|nein|falsch|offen|ausstehend|ні)$/i;

const usual = usualDetails();
const teams = pageData("teams");
/** @type {HTMLInputElement} */
const search = byId("desk-search");
/** @type {HTMLSelectElement} */
const filter = byId("desk-filter");
const list = byId("desk-list");
/** @type {Map<string, Player>} */
let players = new Map();
/** @type {Map<string, Record<string, string | null>>} What the server has not confirmed, by player. */
const unconfirmed = new Map();
/** @type {Map<string, {look: string, item: HTMLElement}>} */
const drawn = new Map();
/** @type {Set<string>} They stay until the search changes, so that no row moves under a finger. */
const touched = new Set();
/** @type {string[]} The GM's own headings. */
let headings = [];
let writes = 0;

/** @param {Player} player */
const detailsOf = (player) => new Map(Object.entries({ ...player.details, ...unconfirmed.get(player.id) }));

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A later write replaces an earlier one that is still on its way, so it carries both.
 * @param {string} id @param {Record<string, string | null>} changes */
async function save(id, changes) {
  const details = { ...unconfirmed.get(id), ...changes };
  unconfirmed.set(id, details);
  touched.add(id);
  render();
  const saved = await call("PATCH", `players/${id}`, { details });
  writes++;
  if (saved) players.set(id, saved);
  if (unconfirmed.get(id) === details) unconfirmed.delete(id);
  render();
}

/** Only what was changed is sent, so that another marshal's tick stands. @param {Player} player */
async function edit(player) {
  const before = detailsOf(player);
  const fields = [...usual.keys(), ...headings].map((key) => {
    const input =
      key === "medical" ? h("textarea", { rows: 2 }) : h("input", { type: key === "phone" ? "tel" : "text" });
    Object.assign(input, { value: before.get(key) ?? "", maxLength: 2000, autocomplete: "off" });
    return { key, input, shown: input.value };
  });
  const added = h("input", { type: "text", maxlength: 100 });
  const content = [
    ...fields.map(({ key, input }) => h("label", { class: "detail" }, usual.get(key) ?? key, input)),
    h("label", { class: "detail" }, gettext("A new box to tick, for all players"), added),
  ];
  if (!(await ask({ title: player.name, content, agree: gettext("Save") }))) return;
  const changed = fields.filter(({ input, shown }) => input.value !== shown);
  const changes = new Map(changed.map(({ key, input }) => [key, input.value.trim() || null]));
  const heading = added.value.trim();
  if (heading && !fields.some(({ key }) => key === heading)) changes.set(heading, "");
  if (changes.size) await save(player.id, Object.fromEntries(changes));
}

/** @param {Player} player @param {string} heading @param {string} text */
function ownDetail(player, heading, text) {
  if (!YES.test(text) && !NO.test(text)) return h("span", { class: "tick" }, `${heading}: ${text}`);
  const box = h("input", {
    type: "checkbox",
    checked: YES.test(text),
    onchange: ({ target }) => save(player.id, { [heading]: target.checked ? "yes" : "no" }),
  });
  return h("label", { class: "tick" }, box, heading);
}

/** @param {Player} player */
function itemOf(player) {
  const details = detailsOf(player);
  const texts = [...usual.keys(), ...headings].map((key) => details.get(key) ?? "");
  const look = JSON.stringify([player.name, player.teamId, headings, texts]);
  let shown = drawn.get(player.id);
  if (shown?.look !== look) {
    const team = player.teamId && teams[player.teamId];
    const item = h(
      "li",
      { class: "box" },
      h("h2", {}, player.name, team && h("span", { class: "quiet" }, ` · ${team}`)),
      ...personalLines(Object.fromEntries([...details].map(([key, text]) => [key, text ?? ""]))),
      h("div", {}, ...headings.map((heading) => ownDetail(player, heading, details.get(heading) ?? ""))),
      h(
        "button",
        { type: "button", class: "button", onclick: () => edit(players.get(player.id) ?? player) },
        gettext("Edit"),
      ),
      h("a", { href: `../cards/${player.id}/${location.search}` }, gettext("Their card")),
    );
    drawn.set(player.id, (shown = { look, item }));
  }
  shown.item.setAttribute("aria-busy", String(unconfirmed.has(player.id)));
  return shown.item;
}

function offerFilters() {
  const keys = [...players.values()].flatMap((player) => Object.keys(player.details));
  const found = [...new Set(keys)].filter((key) => !usual.has(key)).sort();
  if (filter.options.length && JSON.stringify(found) === JSON.stringify(headings)) return;
  headings = found;
  const chosen = filter.value;
  const options = [...headings, ...usual.keys()].flatMap((key) => {
    const heading = usual.get(key) ?? key;
    return [
      h("option", { value: `-${key}` }, fill(gettext("Without: %(heading)s"), { heading })),
      h("option", { value: `+${key}` }, fill(gettext("With: %(heading)s"), { heading })),
    ];
  });
  filter.replaceChildren(h("option", { value: "" }, gettext("All players")), ...options);
  filter.value = options.some((option) => option.value === chosen) ? chosen : "";
}

/** @param {Player} player */
function matches(player) {
  if (location.hash) return location.hash === `#${player.id}`;
  const details = detailsOf(player);
  if (filter.value && NO.test(details.get(filter.value.slice(1)) ?? "") !== filter.value.startsWith("-"))
    return false;
  const text = folded([player.name, teams[player.teamId ?? ""], ...details.values()].join(" "));
  return folded(search.value)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function render() {
  offerFilters();
  const all = [...players.values()];
  const items = all
    .filter((one) => touched.has(one.id) || matches(one))
    .slice(0, MOST_SHOWN)
    .map(itemOf);
  const kept = new Set(items);
  for (const old of [...list.children]) if (!kept.has(/** @type {HTMLElement} */ (old))) old.remove();
  items.forEach(
    (item, at) => item !== list.children[at] && list.insertBefore(item, list.children[at] ?? null),
  );
  const count = all.filter(matches).length;
  byId("desk-count").textContent = fill(gettext("Players: %(count)s of %(total)s"), {
    count,
    total: all.length,
  });
  byId("desk-more").hidden = count <= MOST_SHOWN;
  byId("desk-all").hidden = !location.hash;
}

/** @returns {Promise<Player[] | null>} */
async function readAll() {
  const all = [];
  for (;;) {
    const page = await read(`players?limit=${PAGE_SIZE}&offset=${all.length}`);
    if (!page) return null;
    all.push(...page.items);
    if (page.items.length < PAGE_SIZE) return all;
  }
}

/** Other marshals tick too. */
async function keepReading() {
  const writesBefore = writes;
  const all = document.hidden && players.size ? undefined : await readAll();
  byId("desk-stale").hidden = all !== null;
  // An answer from before our own write would take it back.
  if (all && writes === writesBefore) {
    players = new Map(all.map((player) => [player.id, player]));
    render();
  }
  setTimeout(keepReading, all === null ? REREAD_MS / 5 : REREAD_MS);
}

function searchAgain() {
  history.replaceState(null, "", location.pathname + location.search);
  touched.clear();
  render();
}

search.addEventListener("input", searchAgain);
filter.addEventListener("change", searchAgain);
byId("desk-all").addEventListener("click", searchAgain);
keepReading();
