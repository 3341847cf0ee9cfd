// The roll call: who is out, who has been silent longest, and who has not answered.
import { ask, button, byId, call, clockText, fill, h, read, scanPlayer, slug } from "../console/toolkit.js";

const REFRESH_MS = 5000;
const LONG_SILENCE_SECONDS = 15 * 60;

/** @type {{items: any[], onField: number, unanswered: number, now: string} | null} */
let roll = null;
let [isStale, isPressing, latest] = [false, false, 0];
const search = /** @type {HTMLInputElement} */ (byId("roll-search"));

/** @param {any} line */
const isUnanswered = (line) => line.state === "on-field" && line.askedAt && !line.answeredAt;

/** @type {[string, (line: any) => unknown][]} */
const GROUPS = [
  [gettext("Have not answered"), isUnanswered],
  [gettext("On the field"), (line) => line.state === "on-field" && !isUnanswered(line)],
  [gettext("Phone ready, not here yet"), (line) => line.state === "ready"],
  [gettext("Expected"), (line) => line.state === "expected"],
  [gettext("Have left"), (line) => line.state === "left"],
];

/** @param {string} moment */
const timeOf = (moment) =>
  new Date(moment).toLocaleString(document.documentElement.lang, {
    weekday: "short",
    hour: "2-digit",
    minute: "2-digit",
    hour12: false,
    timeZone: byId("roll-call").dataset.zone,
  });

/** @param {{id: string}} player @param {string} state */
async function setState({ id }, state) {
  const changed = await call("POST", `players/${id}/presence`, { state });
  if (!changed) return false;
  const text =
    state === "left" ? gettext("%(name)s has left the field.") : gettext("%(name)s is on the field.");
  Object.assign(byId("scanned"), { hidden: false, textContent: fill(text, changed) });
  await refresh();
  return true;
}

/** @param {any} line */
function lastSigns({ id, heardAt, position, batteryPercent, answeredAt }) {
  const seconds = heardAt && Math.max((Date.parse(roll?.now ?? "") - Date.parse(heardAt)) / 1000, 0);
  const silence = heardAt
    ? fill(gettext("Silent for %(time)s"), { time: clockText(seconds) })
    : gettext("Never heard");
  const isLate = !heardAt || seconds > LONG_SILENCE_SECONDS;
  const place = position && `${position.latitude.toFixed(5)}, ${position.longitude.toFixed(5)}`;
  const href = `/admin/?_game=${slug}#show=player:${id}`;
  return [
    h(
      "span",
      { class: isLate ? "late" : "" },
      !heardAt || seconds > 60 ? silence : gettext("Heard just now"),
    ),
    place && h("a", { href }, `${place} ±${Math.round(position.accuracy)} m (${timeOf(position.at)})`),
    batteryPercent !== null &&
      h("span", {}, fill(gettext("Battery: %(level)s"), { level: `${batteryPercent}%` })),
    answeredAt && h("span", {}, fill(gettext("OK at %(time)s"), { time: timeOf(answeredAt) })),
  ];
}

/** @param {any} line */
function rowOf(line) {
  const isOut = line.state === "on-field";
  const who = [line.realName !== line.name && line.realName, line.team].filter(Boolean).join(" · ");
  const phone = line.phone && h("a", { href: `tel:${line.phone.replace(/\(0\)|[^+\d]/g, "")}` }, line.phone);
  return h(
    "li",
    { "data-player": line.id },
    h(
      "div",
      {},
      h("b", {}, line.name),
      who && ` ${who}`,
      h("p", {}, phone, ...(isOut ? lastSigns(line) : [])),
    ),
    isOut
      ? button(gettext("Has left"), () => setState(line, "left"))
      : button(gettext("Is here"), () => setState(line, "on-field")),
  );
}

function draw() {
  const summary = byId("roll-summary");
  summary.classList.toggle("stale", isStale);
  const counted = roll && { count: roll.onField, all: roll.items.length, time: timeOf(roll.now) };
  summary.textContent = [
    isStale && gettext("No connection. This list may be out of date."),
    counted && fill(gettext("On the field at %(time)s: %(count)s of %(all)s."), counted),
  ]
    .filter(Boolean)
    .join(" ");
  // A row that moved under a finger would sign the wrong player out.
  if (!roll || isPressing) return;
  const words = search.value.trim().toLowerCase();
  const fitting = roll.items.filter((line) =>
    [line.name, line.realName, line.team].join(" ").toLowerCase().includes(words),
  );
  const sections = GROUPS.flatMap(([title, belongs]) => {
    const lines = fitting.filter(belongs);
    return lines.length ? [h("h2", {}, `${title} (${lines.length})`), h("ul", {}, ...lines.map(rowOf))] : [];
  });
  byId("roll").replaceChildren(...sections);
}

async function refresh() {
  const question = ++latest;
  const answer = await read("roll-call");
  if (question !== latest) return;
  [roll, isStale] = [answer ?? roll, !answer];
  draw();
}

/** @param {string} state */
const scan = (state) =>
  scanPlayer(async (shown) => {
    const known = await call("POST", "badges/identify", shown);
    if (known) await setState(known.player, state);
  });

/** @param {string} title @param {string} text @param {string} route */
async function confirmAndCall(title, text, route) {
  const content = [h("p", {}, fill(text, { count: roll?.onField ?? 0 }))];
  if ((await ask({ title, content, agree: title })) && (await call("POST", route))) await refresh();
}

byId("scan-in").addEventListener("click", () => scan("on-field"));
byId("scan-out").addEventListener("click", () => scan("left"));
byId("print").addEventListener("click", () => print());
byId("ask").addEventListener("click", () =>
  confirmAndCall(
    gettext("Ask everyone"),
    gettext("Everyone on the field (%(count)s) is asked for one tap. This page lists who has not answered."),
    "roll-call/ask",
  ),
);
document
  .getElementById("all-left")
  ?.addEventListener("click", () =>
    confirmAndCall(
      gettext("Sign everyone out"),
      gettext("Still on the field: %(count)s. Do this only if you have seen each of them come back."),
      "roll-call/all-left",
    ),
  );
search.addEventListener("input", draw);
byId("roll").addEventListener("pointerdown", () => (isPressing = true));
for (const name of ["pointerup", "pointercancel"])
  addEventListener(name, () => setTimeout(() => (isPressing = false)));
refresh();
setInterval(refresh, REFRESH_MS);
