// Alerts stand above every crew page until they are closed, and sound until someone has answered them.
import {
  CHIME,
  SIREN,
  addAlarm,
  addKind,
  ask,
  button,
  byId,
  call,
  caller,
  clockText,
  command,
  fill,
  h,
  may,
  nearestCrew,
  personalLines,
  read,
  serverNow,
  showOnConsole,
  state,
  timeOfDay,
  watch,
} from "../console/toolkit.js";

/** @typedef {import("../console/toolkit.js").Row} Row */

const list = h("ul");
const panel = h("section", { id: "alerts", "aria-label": gettext("Alerts"), hidden: true }, list);
/** @type {Map<string, {item: HTMLElement, where: HTMLElement, nearest: HTMLElement, look: string}>} */
const drawn = new Map();
/** @type {Row[]} */
let alerts = [];

const REREAD_MS = 30_000;
const RETRY_MS = 2000;
/** @type {Map<string, {box: HTMLElement, text: string, dueAt: number}>} By the call's id. */
const callers = new Map();

/** Observers share the socket, so each page asks for itself. @param {Row} alert */
function callerBox(alert) {
  if (!alert.isCall || !may("run")) return null;
  const known = callers.get(alert.id) ?? { box: h("div", { class: "caller" }), text: "", dueAt: 0 };
  callers.set(alert.id, known);
  if (performance.now() >= known.dueAt) {
    known.dueAt = Infinity;
    read(`players/${alert.playerId}`).then((player) => {
      known.dueAt = performance.now() + (player ? REREAD_MS : RETRY_MS);
      if (!player && !known.text)
        known.box.replaceChildren(h("p", {}, gettext("Their phone and medical note have not loaded yet.")));
      if (!player || known.text === JSON.stringify(player.details)) return;
      known.text = JSON.stringify(player.details);
      known.box.replaceChildren(...personalLines(player.details));
    });
  }
  return known.box;
}

/** @param {number} moment */
const ago = (moment) => fill(gettext("%(time)s ago"), { time: clockText((serverNow() - moment) / 1000) });

/** The alert's position, or the player's if that is newer. @param {Row} alert */
function lastSeen(alert) {
  const player = state.rows.get(`player:${alert.playerId}`);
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
function headline({ isCall, over, unseen, name }) {
  if (isCall && over) return fill(gettext("%(name)s has withdrawn the call"), { name });
  if (isCall && unseen) return fill(gettext("%(name)s has written more"), { name });
  if (isCall) return fill(gettext("%(name)s calls for help"), { name });
  return fill(
    over
      ? gettext("%(name)s was on forbidden ground, and has left it")
      : gettext("%(name)s is on forbidden ground"),
    { name },
  );
}

/** All that the caller has written, or the forbidden ground's name. @param {Row} alert @returns {string[]} */
const texts = ({ updates, text }) =>
  updates.length > 1
    ? updates.map((/** @type {any} */ one) => `${timeOfDay(one.at)} ${one.text}`)
    : [text].filter(Boolean);

/** It answers only the words that are on the screen. @param {Row} alert @param {"take" | "close"} verb */
const answer = (alert, verb) =>
  call("POST", `alerts/${alert.id}/${verb}`, { updatesSeen: alert.updateCount });

/** @param {Row} alert */
async function close(alert) {
  const question = alert.over
    ? { title: fill(gettext("Does %(name)s know?"), { name: alert.takenBy }), agree: gettext("Yes") }
    : {
        title: fill(gettext("Close the call of %(name)s?"), { name: alert.name }),
        agree: gettext("It is dealt with"),
      };
  const isOwn = alert.over && alert.takenBy === caller.name;
  if (!alert.isCall || isOwn || (await ask(question))) await answer(alert, "close");
}

/** @param {Row} alert */
function actions(alert) {
  if (alert.state === "closed") return [command("run", gettext("Seen"), () => close(alert), "primary")];
  const isWaiting = alert.state === "open" || alert.unseen;
  return [
    isWaiting &&
      command(
        "run",
        alert.unseen ? gettext("Seen") : gettext("Take it"),
        () => answer(alert, "take"),
        "primary",
      ),
    (!isWaiting || !alert.isCall) && command("run", gettext("Close alert"), () => close(alert)),
  ];
}

/** The buttons stay as they are unless the alert changes, so that a press is never lost. @param {Row} alert */
function itemOf(alert) {
  const hasPlace = Boolean(lastSeen(alert).place);
  const look = JSON.stringify([headline(alert), alert.updateCount, alert.state, hasPlace]);
  const callersDetails = callerBox(alert);
  let shown = drawn.get(alert.id);
  if (shown?.look !== look) {
    const where = h("p", { class: "where" });
    const nearest = h("p", { class: "nearest" });
    const show = () => showOnConsole(lastSeen(state.rows.get(`alert:${alert.id}`) ?? alert).key);
    const item = h(
      "li",
      {
        "data-state": alert.state,
        "data-loud": alert.needsAttention,
        "data-kind": alert.isCall ? "sos" : "no-go",
      },
      h(
        "div",
        {},
        h("b", { role: "alert" }, headline(alert)),
        alert.takenBy && ` · ${fill(gettext("Taken by %(name)s"), { name: alert.takenBy })}`,
        ...texts(alert)
          .reverse()
          .map((text) => h("p", { class: "words" }, text)),
        callersDetails,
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
}

function onRows() {
  const all = [...state.rows.values()].filter((row) => row.kind === "alert");
  const rank = (/** @type {Row} */ alert) =>
    (alert.isCall && !alert.over ? 0 : 2) + (alert.needsAttention ? 0 : 1);
  alerts = all.sort((one, other) => rank(one) - rank(other) || one.raisedAt - other.raisedAt);
  render();
}

addAlarm(() => {
  const first = alerts.find((alert) => alert.needsAttention);
  // An observer could not make it stop.
  return (
    first && {
      title: headline(first),
      tune: may("run") ? (first.isCall && !first.over ? SIREN : CHIME) : null,
    }
  );
});
addKind("alert", {
  layers: { alert: { label: gettext("Alerts"), color: "#ff2d2d", radius: 10 } },
  isRinged: (alert) => alert.state === "open",
  card: (alert) => ({
    facts: [headline(alert), ...texts(alert), whereText(alert), nearestText(alert)],
    actions: actions(alert),
  }),
});
byId("crew-bar").append(panel);
watch(["rows"], onRows);
setInterval(render, 1000);
