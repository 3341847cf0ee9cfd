// Search, what needs a look, and the event feed.
import { byId, h } from "../world/dom.js";
import { lookOf } from "./looks.js";
import { goTo } from "./map.js";
import { kindOfRow } from "./registry.js";
import { changes, store } from "./store.js";

const MOST_LISTED = 12;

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

function search() {
  const words = /** @type {HTMLInputElement} */ (byId("search")).value.trim().toLowerCase();
  const found = words
    ? [...store.rows].filter(([, row]) => row.name.toLowerCase().includes(words) || row.id.startsWith(words))
    : [];
  const items = found
    .slice(0, MOST_LISTED)
    .map(([key, row]) =>
      h("li", {}, entry(key, row.name), h("small", { class: "quiet" }, lookOf(row).label)),
    );
  byId("matches").replaceChildren(
    ...(words && !items.length ? [h("li", { class: "quiet" }, gettext("Nothing found."))] : items),
  );
}

let listed = "";

function listTrouble() {
  const shown = [...store.rows]
    .flatMap(([key, row]) => {
      const trouble = kindOfRow(row).trouble?.(row);
      return trouble ? [{ key, isPlayer: row.kind === "player", ...trouble }] : [];
    })
    .sort((a, b) => Number(a.isPlayer) - Number(b.isPlayer))
    .slice(0, MOST_LISTED);
  if (listed === (listed = shown.map(({ key, text }) => key + text).join())) return;
  const items = shown.map(({ key, text, action }) => h("li", {}, entry(key, text), action));
  byId("attention").hidden = !items.length;
  byId("attention")
    .querySelector("ul")
    ?.replaceChildren(...items);
}

function listFeed() {
  const format = new Intl.DateTimeFormat(undefined, {
    timeStyle: "medium",
    hourCycle: "h23",
    timeZone: store.game?.timeZone,
  });
  const items = store.feed.map(({ at, what, label, by, key }) =>
    h(
      "li",
      {},
      h("time", {}, format.format(at)),
      h(
        "span",
        { onclick: () => goTo(key) },
        h("b", {}, what),
        ` ${label} `,
        by && h("span", { class: "quiet" }, `· ${by}`),
      ),
    ),
  );
  byId("feed").replaceChildren(...items.reverse());
}

export function startLists() {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("input", search);
  changes.on("rows", listTrouble).on("feed", L.Util.throttle(listFeed, 500, null));
  changes.on("select", () => {
    box.value = "";
    search();
  });
}
