// Search, what needs a look, and the event feed.
import { byId, fill, h, pageData } from "../world/dom.js";
import { lookOf } from "./looks.js";
import { kindOfRow } from "./registry.js";
import { goTo, onChange, state, watch } from "./state.js";
import { passesFilter, startTeamFilter, teamsOf } from "./teams.js";

/** @type {Record<string, string>} */
const EVENT_LABELS = pageData("event-labels");

const MOST_MATCHES = 100;
const MOST_TROUBLES = 12;

/** @param {string} key @param {...(string | Node)} content */
const entry = (key, ...content) =>
  h(
    "a",
    {
      role: "button",
      tabindex: 0,
      onclick: () => goTo(key),
      onkeydown: (event) => event.key === "Enter" && goTo(key),
    },
    ...content,
  );

/** Such as their death or their call: the player's own card tells of it. @param {import("./state.js").Row} [row] */
const isOfAPlayer = (row) => Boolean(row && state.rows.get(`player:${row.playerId}`)?.name === row.name);

function search() {
  const words = /** @type {HTMLInputElement} */ (byId("search")).value.trim().toLowerCase();
  const found = words
    ? [...state.rows].filter(
        ([, row]) =>
          !isOfAPlayer(row) &&
          passesFilter(row) &&
          (row.name.toLowerCase().includes(words) || row.id.startsWith(words)),
      )
    : [];
  const items = found
    .slice(0, MOST_MATCHES)
    .map(([key, row]) =>
      h(
        "li",
        {},
        entry(key, row.name),
        h(
          "small",
          { class: "quiet" },
          [lookOf(row).label, ...teamsOf(row).map(({ name }) => name)].join(" · "),
        ),
      ),
    );
  const counts = { count: found.length, shown: items.length };
  Object.assign(byId("match-count"), {
    hidden: found.length < 2,
    textContent:
      found.length > items.length
        ? fill(gettext("The first %(shown)s of %(count)s. Type more to narrow it down."), counts)
        : fill(gettext("%(count)s found"), counts),
  });
  byId("matches").replaceChildren(
    ...(words && !items.length ? [h("li", { class: "quiet" }, gettext("Nothing found."))] : items),
  );
}

let listed = "";

function listTrouble() {
  const troubles = [...state.rows]
    .flatMap(([key, row]) => {
      const trouble = kindOfRow(row).trouble?.(row);
      return trouble ? [{ key, isPlayer: row.kind === "player", ...trouble }] : [];
    })
    .sort((a, b) => Number(a.isPlayer) - Number(b.isPlayer));
  const shown = troubles.slice(0, MOST_TROUBLES);
  const count = troubles.length - shown.length;
  if (listed === (listed = count + shown.map(({ key, text }) => key + text).join())) return;
  const items = shown.map(({ key, text, action }) => h("li", {}, entry(key, text), action));
  if (count) items.push(h("li", { class: "quiet" }, fill(gettext("and %(count)s more"), { count })));
  byId("attention").hidden = !items.length;
  byId("attention")
    .querySelector("ul")
    ?.replaceChildren(...items);
}

/** A label may be "Ghost: hit" or "Ghost → Wolf: Medkit". @param {string} label @param {string} name */
const names = (label, name) => label.split(/: | → /).includes(name);

/** Whom it was for, unless the line names them anyway. @param {import("./state.js").Happening} happening */
function whom({ to, playerId, label, by }) {
  if (to) return !names(label, to) && `→ ${to} `;
  const name = state.rows.get(`player:${playerId}`)?.name;
  return name && name !== by && !names(label, name) && `(${name}) `;
}

function listFeed() {
  const format = new Intl.DateTimeFormat(undefined, {
    timeStyle: "medium",
    hourCycle: "h23",
    timeZone: state.game?.timeZone,
  });
  const items = state.feed.map((happening) => {
    const { at, label, by, to, playerId } = happening;
    const row = state.rows.get(happening.key);
    const key = playerId && (!row || isOfAPlayer(row)) ? `player:${playerId}` : happening.key;
    const what = EVENT_LABELS[happening.what] ?? happening.what;
    return h(
      "li",
      {},
      h("time", {}, format.format(at)),
      h(
        "span",
        { onclick: () => goTo(key) },
        h("b", {}, what),
        ` ${label} `,
        whom(happening),
        Boolean(by && by !== to && !names(label, by)) && h("span", { class: "quiet" }, `· ${by}`),
      ),
    );
  });
  byId("feed").replaceChildren(...items.reverse());
}

export function startLists() {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("input", search);
  startTeamFilter();
  onChange(["teamFilter"], search);
  watch(["rows"], listTrouble);
  onChange(["feed", "game"], L.Util.throttle(listFeed, 500, null));
  onChange(["selected"], () => {
    box.value = "";
    search();
  });
}
