// Alerts stand above the console until they are closed, and sound until they are taken.
import { call } from "../console/api.js";
import { nearestCrew } from "../console/crew.js";
import { goTo } from "../console/map.js";
import { addKind, button, command, may } from "../console/registry.js";
import { changes, serverNow, store } from "../console/store.js";
import { clockText } from "../world/clock.js";
import { ask } from "../world/dialog.js";
import { byId, fill, h } from "../world/dom.js";
import { isBlocked, sound } from "./siren.js";

/** @typedef {import("../console/store.js").Row} Row */

const SIREN = { pitches: [880, 660, 880, 660], everyMs: 2000 };
const CHIME = { pitches: [520, 390], everyMs: 10_000 };

const list = h("ul");
const blocked = h(
  "p",
  { id: "alerts-muted" },
  gettext("The browser has blocked the alarm's sound. Click anywhere on this page to allow it."),
);
const panel = h("section", { id: "alerts", "aria-label": gettext("Alerts"), hidden: true }, blocked, list);
const title = document.title;
/** @type {Map<string, {item: HTMLElement, where: HTMLElement, nearest: HTMLElement, look: string}>} */
const drawn = new Map();
/** @type {Row[]} */
let alerts = [];
let soundedAt = 0;

/** @param {number} moment */
const ago = (moment) => fill(gettext("%(time)s ago"), { time: clockText((serverNow() - moment) / 1000) });

/** The alert's position, or the player's if that is newer. @param {Row} alert */
function lastSeen(alert) {
  const player = store.rows.get(`player:${alert.playerId}`);
  if (player?.place && (player.seenAt ?? 0) > (alert.positionAt ?? 0))
    return { key: `player:${player.id}`, place: player.place, accuracy: player.accuracy, at: player.seenAt };
  return { key: `alert:${alert.id}`, place: alert.place, accuracy: alert.accuracy, at: alert.positionAt };
}

/** @param {Row} alert */
function whereText(alert) {
  const { place, accuracy, at } = lastSeen(alert);
  if (!place) return gettext("No position is known.");
  const spread = accuracy == null ? "" : ` ±${Math.ceil(accuracy)} m`;
  const position = `${place[0].toFixed(5)}, ${place[1].toFixed(5)}${spread}`;
  return fill(gettext("Last position: %(position)s, %(age)s"), { position, age: ago(at) });
}

/** @param {Row} alert */
function nearestText(alert) {
  const { place } = lastSeen(alert);
  const names = alert.isCall && place ? nearestCrew(place).join(" · ") : "";
  return names && fill(gettext("Nearest crew: %(names)s"), { names });
}

/** @param {Row} alert */
function headline({ isCall, over, name }) {
  if (isCall) return fill(gettext("%(name)s calls for help"), { name });
  return fill(
    over
      ? gettext("%(name)s was on forbidden ground, and has left it")
      : gettext("%(name)s is on forbidden ground"),
    { name },
  );
}

/** @param {Row} alert */
async function close(alert) {
  const question = {
    title: fill(gettext("Close the call of %(name)s?"), { name: alert.name }),
    agree: gettext("It is dealt with"),
  };
  if (!alert.isCall || (await ask(question))) await call("POST", `alerts/${alert.id}/close`);
}

/** @param {Row} alert */
const actions = (alert) => [
  alert.state === "open" &&
    command("run", gettext("Take it"), () => call("POST", `alerts/${alert.id}/take`), "primary"),
  (alert.state === "taken" || !alert.isCall) && command("run", gettext("Close alert"), () => close(alert)),
];

/** The buttons stay as they are unless the alert changes, so that a press is never lost. @param {Row} alert */
function itemOf(alert) {
  const hasPlace = Boolean(lastSeen(alert).place);
  const look = JSON.stringify([headline(alert), alert.text, alert.state, hasPlace]);
  let shown = drawn.get(alert.id);
  if (shown?.look !== look) {
    const where = h("p", { class: "where" });
    const nearest = h("p", { class: "nearest" });
    const show = () => goTo(lastSeen(store.rows.get(`alert:${alert.id}`) ?? alert).key);
    const item = h(
      "li",
      { "data-state": alert.state, "data-kind": alert.isCall ? "sos" : "no-go" },
      h(
        "div",
        {},
        h("b", { role: "alert" }, headline(alert)),
        alert.takenBy && ` · ${fill(gettext("Taken by %(name)s"), { name: alert.takenBy })}`,
        alert.text && h("p", {}, alert.text),
        where,
        nearest,
      ),
      hasPlace && button(gettext("Show on map"), show),
      ...actions(alert),
    );
    drawn.set(alert.id, (shown = { item, where, nearest, look }));
  }
  shown.where.textContent = whereText(alert);
  shown.nearest.textContent = nearestText(alert);
  shown.nearest.hidden = !shown.nearest.textContent;
  return shown.item;
}

function render() {
  const items = alerts.map(itemOf);
  if (items.length !== list.children.length || items.some((item, at) => item !== list.children[at]))
    list.replaceChildren(...items);
  panel.hidden = !items.length;
  const first = alerts.find((alert) => alert.state === "open" && !alert.over);
  document.title = first ? `⚠ ${headline(first)}` : title;
  // An observer could not make it stop.
  const sounds = first && may("run");
  blocked.hidden = !sounds || !isBlocked();
  const tune = first?.isCall ? SIREN : CHIME;
  if (!sounds || blocked.hidden === false || Math.abs(Date.now() - soundedAt) < tune.everyMs) return;
  soundedAt = Date.now();
  sound(tune.pitches);
}

function onRows() {
  const all = [...store.rows.values()].filter((row) => row.kind === "alert");
  // A deleted player's alerts go with no event of their own.
  const orphans = all.filter((alert) => !store.rows.has(`player:${alert.playerId}`));
  const keys = new Set(orphans.map((alert) => `alert:${alert.id}`));
  for (const key of keys) store.rows.delete(key);
  if (keys.size) return void changes.fire("rows", { keys });
  const rank = (/** @type {Row} */ alert) => (alert.isCall ? 0 : 2) + (alert.state === "open" ? 0 : 1);
  alerts = all.sort((one, other) => rank(one) - rank(other) || one.raisedAt - other.raisedAt);
  render();
}

addKind("alert", {
  layers: { alert: { label: gettext("Alerts"), color: "#ff2d2d", radius: 10 } },
  isRinged: (alert) => alert.state === "open",
  card: (alert) => ({
    facts: [headline(alert), alert.text, whereText(alert), nearestText(alert)],
    actions: actions(alert),
  }),
});
byId("content").before(panel);
changes.on("rows", onRows);
setInterval(render, 1000);
