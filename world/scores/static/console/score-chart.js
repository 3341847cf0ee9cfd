// The teams' scores over time, drawn into #score-chart. Each line ends in its team's name.
import { byId } from "../world/dom.js";
import { fetchJson } from "../world/http.js";

const REFRESH_MS = 10_000;

/** @type {{times: string[], teams: {name: string, color: string, scores: number[]}[]}} */
let history = { times: [], teams: [] };
const box = byId("score-chart");

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

function draw() {
  const { teams } = history;
  const all = teams.flatMap(({ scores }) => scores);
  box.hidden = !all.some(Boolean);
  if (box.hidden) return;
  const em = parseFloat(getComputedStyle(box).fontSize);
  const [least, most] = [Math.min(0, ...all), Math.max(0, ...all)];
  const [left, top] = [(Math.max(`${least}`.length, `${most}`.length) * 0.65 + 0.5) * em, em];
  const [right, bottom] = [
    box.clientWidth - Math.min(8 * em, box.clientWidth / 4),
    box.clientHeight - 2 * em,
  ];
  const times = history.times.map(Date.parse);
  const [first, last] = [times[0], times[times.length - 1]];
  const x = (/** @type {number} */ time) => left + ((right - left) * (time - first)) / (last - first || 1);
  const y = (/** @type {number} */ score) => bottom - ((bottom - top) * (score - least)) / (most - least);
  const label = (/** @type {number} */ x, /** @type {number} */ y, text = "", anchor = "end") =>
    shape("text", { x, y: y + em / 3, "text-anchor": anchor, fill: "currentColor" }, text);

  const svg = shape("svg", { width: "100%", height: "100%" });
  for (const score of new Set([least, 0, most])) {
    const rule = { x1: left, x2: right, y1: y(score), y2: y(score), stroke: "currentColor", opacity: 0.3 };
    svg.append(shape("line", rule));
    if (score || [least, most].every((end) => !end || Math.abs(y(end) - y(0)) > em))
      svg.append(label(left - em / 3, y(score), String(score)));
  }
  const { lang } = document.documentElement;
  const weekday = last - first > 12 * 3600_000 ? "short" : undefined;
  const timeText = (/** @type {number} */ time) =>
    new Date(time).toLocaleString(lang, {
      weekday,
      hour: "2-digit",
      minute: "2-digit",
      hour12: false,
      timeZone: box.dataset.zone,
    });
  svg.append(
    label(left, bottom + 1.3 * em, timeText(first), "start"),
    label(right, bottom + 1.3 * em, timeText(last)),
  );
  let lowestName = -Infinity;
  const now = (/** @type {{scores: number[]}} */ { scores }) => scores[scores.length - 1];
  for (const team of [...teams].sort((one, other) => now(other) - now(one))) {
    const points = team.scores.map((score, index) => `${x(times[index])},${y(score)}`).join(" ");
    svg.append(shape("polyline", { points, fill: "none", stroke: team.color, "stroke-width": em / 5 }));
    lowestName = Math.max(y(now(team)), lowestName + em);
    svg.append(label(right + em / 2, lowestName, team.name, "start"));
  }
  box.replaceChildren(svg);
}

async function refresh() {
  const headers = { "X-Game": box.dataset.game ?? "" };
  const reply = await fetchJson("/api/admin/scoreboard/history", { headers, timeout: REFRESH_MS });
  if (reply?.ok) history = reply.body;
  draw();
  if ("live" in box.dataset) setTimeout(refresh, REFRESH_MS);
}

addEventListener("resize", draw);
refresh();
