// The scoreboard for a wall: it reads itself again, and turns its own pages.
import { byId, fill, h } from "../world/dom.js";
import { fetchJson } from "../world/http.js";

const REFRESH_MS = 5000;
const PAGE_MS = 10_000;
const [ROWS_A_PAGE, ROWS_OF_CHART] = [10, 4];
const [TEAMS_A_LINE, MOST_TEAMS] = [4, 12];

/** @type {{name: string, rank: number, score: number, bagValue: number, teamId?: string}[]} */
let players = [];
/** @type {{id: string, name: string, color: string, rank: number, score: number, holds?: string[]}[]} */
let teams = [];
let page = 0;

/** @param {HTMLElement} element @param {string} color */
function edged(element, color) {
  element.style.borderColor = color;
  return element;
}

function drawTeams() {
  const tiles = teams.slice(0, MOST_TEAMS).map(({ name, color, rank, score, holds }) => {
    const tile = h(
      "li",
      { class: rank === 1 ? "first" : "" },
      h("span", {}, `${rank}. ${name}`),
      String(score),
      holds && h("small", {}, `⚑ ${holds.join(", ")}`),
    );
    return edged(tile, color);
  });
  byId("teams").replaceChildren(...tiles);
  return Math.ceil(tiles.length / TEAMS_A_LINE) * (teams.some(({ holds }) => holds) ? 1.5 : 1);
}

function draw() {
  // Each line of teams takes the place of a player.
  const taken = drawTeams() + (teams.some(({ score }) => score) ? ROWS_OF_CHART : 0);
  const perPage = Math.max(Math.floor(ROWS_A_PAGE - taken), 1);
  const pages = Math.max(Math.ceil(players.length / perPage), 1);
  page %= pages;
  const rows = players.slice(page * perPage, (page + 1) * perPage).map((one) => {
    const cells = [one.rank, one.name, one.score, one.bagValue].map((cell) => h("td", {}, String(cell)));
    const team = teams.find(({ id }) => id === one.teamId);
    if (team) cells[1].append(edged(h("small", {}, team.name), team.color));
    return h("tr", { class: one.rank === 1 ? "first" : "" }, ...cells);
  });
  byId("rows").replaceChildren(...rows);
  byId("page").textContent =
    pages > 1 ? fill(gettext("Page %(page)s of %(pages)s"), { page: page + 1, pages }) : "";
}

/** @param {string} textContent @param {string} [className] */
const setStatus = (textContent, className = "") => Object.assign(byId("status"), { textContent, className });

async function read() {
  const headers = { "X-Game": byId("projector").dataset.game ?? "" };
  const reply = await fetchJson("/api/admin/scoreboard", { headers, timeout: REFRESH_MS });
  if (reply?.status === 401) return setStatus(gettext("Signed out. Reload this page to sign in."), "stale");
  if (!reply?.ok) return setStatus(gettext("No connection. These scores may be out of date."), "stale");
  const board = reply.body;
  // The heading and the rule came with the page.
  if (board.rankBy !== byId("projector").dataset.rankBy) return location.reload();
  ({ players, teams } = board);
  const results = board.provisional ? gettext("Results (provisional)") : gettext("Final results");
  setStatus(board.ended ? results : gettext("Scores so far"));
  draw();
}

async function refresh() {
  await read();
  setTimeout(refresh, REFRESH_MS);
}

refresh();
setInterval(() => {
  page += 1;
  draw();
}, PAGE_MS);
