// Control points on the map, and what the player is told while standing in one.
import {
  addBanner,
  addLook,
  addStrip,
  addTexts,
  circleOf,
  clockText,
  currentFix,
  fill,
  h,
  isLinked,
  latLng,
  metersTo,
  onMap,
  outOfPlace,
  reportSteadily,
  serverNow,
  state,
  watch,
  whyNot,
} from "../pda/toolkit.js";

// The server takes a player to have left only this far outside.
const MARGIN_METERS = 10;

/** @returns {any[]} */
export const knownPoints = () => [...state.markers.values()].filter(({ kind }) => kind === "control_point");

const ownTeam = () => state.player?.team?.id;

/** @param {any} point */
function secondsLeft({ capturesAt, captureSeconds, progressSeconds }) {
  // With no signal, nobody knows whether the capture went on.
  if (!capturesAt || !isLinked()) return captureSeconds - progressSeconds;
  return Math.max((Date.parse(capturesAt) - serverNow()) / 1000, 0);
}

/** @param {any} point */
const holderText = ({ ownerName }) =>
  ownerName ? fill(gettext("Held by %(name)s."), { name: ownerName }) : gettext("Nobody holds it.");

/** @param {any} point */
export function fightText(point) {
  if (point.contested) return gettext("Contested: no team can capture it while an enemy is in it.");
  if (!point.capturer) return null;
  const told = { name: point.capturer.name, time: clockText(Math.ceil(secondsLeft(point))) };
  return fill(gettext("%(name)s captures it in %(time)s."), told);
}

/** @param {any} point */
export const statusText = (point) => [holderText(point), fightText(point)].filter(Boolean).join(" ");

/** The ring round each point's flag fills with the capturers' colour. */
function drawProgress() {
  for (const point of knownPoints()) {
    const ring = document.querySelector(`[data-marker-id="${point.id}"] b`);
    const share = point.capturer ? 1 - secondsLeft(point) / point.captureSeconds : 0;
    if (ring instanceof HTMLElement) ring.style.setProperty("--share", `${share * 100}%`);
  }
}

addLook("control_point", {
  layer(/** @type {any} */ point) {
    const flag = h("b", {}, h("i", {}, point.contested ? "⚔\ufe0e" : "⚑"));
    const holder = point.ownerName && h("small", {}, point.ownerName);
    const html = h("div", {}, flag, h("span", {}, point.name, holder));
    html.style.setProperty("--pin", point.color);
    html.style.setProperty("--capturer", point.capturer?.color ?? "transparent");
    const icon = L.divIcon({ className: "pin control-point", iconSize: [44, 44], html });
    requestAnimationFrame(drawProgress);
    return L.marker(latLng(point), { icon, zIndexOffset: -500, bubblingMouseEvents: true });
  },
  describe: statusText,
});

onMap((map) => {
  const circles = L.layerGroup().addTo(map);
  let drawn = "";
  watch(["markers"], () => {
    const points = knownPoints();
    if (drawn === (drawn = JSON.stringify(points))) return;
    circles.clearLayers();
    for (const point of points) {
      const dashArray = point.contested || point.capturer ? "6 6" : undefined;
      circles.addLayer(circleOf(point, { interactive: false, dashArray, pane: "areas" }));
    }
  });
});

/** @param {number} margin */
const pointAround = (margin) => knownPoints().find((one) => metersTo(one) <= one.radiusMeters + margin);

/** @returns {import("../pda/toolkit.js").Said | null} */
function describe() {
  const point = currentFix() && pointAround(0);
  if (!point || whyNot({ canWait: true })) return null;
  const said = (/** @type {string} */ level, /** @type {string} */ line) => ({
    title: point.name,
    lines: [line],
    level,
  });
  if (!ownTeam()) return said("warn", gettext("You need a team to capture it. Ask a marshal."));
  if (!isLinked()) return said("warn", gettext("No signal. You neither capture nor defend without it."));
  if (outOfPlace())
    return said("warn", gettext("Your GPS is too poor to count here. Scan the point's sign."));
  const isOurs = (point.capturer?.id ?? point.ownerTeamId) === ownTeam();
  return said(isOurs && !point.contested ? "good" : "warn", statusText(point));
}

const show = addStrip("control-point");
function render() {
  show(describe());
  drawProgress();
}
watch(["markers", "fix", "link", "player", "game"], render);
setInterval(render, 500);

addBanner(() => {
  const here = pointAround(0);
  const names = knownPoints()
    .filter((one) => one !== here && one.ownerTeamId === ownTeam() && (one.contested || one.capturer))
    .map(({ name }) => name);
  const isNews = names.length > 0 && isLinked() && !state.game?.ended;
  return isNews && fill(gettext("Under attack: %(names)s"), { names: names.join(", ") });
});
// A phone that is silent for 30 s neither captures nor contests.
reportSteadily(() => !state.game?.ended && pointAround(2 * MARGIN_METERS));
addTexts({
  "Your control point is under attack!": gettext("Your control point is under attack!"),
  "Your team has lost a control point.": gettext("Your team has lost a control point."),
  "Your team has captured a control point.": gettext("Your team has captured a control point."),
});
