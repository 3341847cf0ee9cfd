// The scoreboard for a wall: it reads itself again, and turns its own pages.
import { byId, fill, h, timeoutSignal } from "../world/dom.js";

const REFRESH_MS = 5000;
const PAGE_MS = 10_000;
const ROWS_A_PAGE = 10;

/** @type {{name: string, rank: number, score: number, bagValue: number}[]} */
let players = [];
let page = 0;

function draw() {
  const pages = Math.max(Math.ceil(players.length / ROWS_A_PAGE), 1);
  page %= pages;
  const rows = players.slice(page * ROWS_A_PAGE, (page + 1) * ROWS_A_PAGE).map((one) => {
    const cells = [one.rank, one.name, one.score, one.bagValue].map((cell) => h("td", {}, String(cell)));
    return h("tr", { class: one.rank === 1 ? "first" : "" }, ...cells);
  });
  byId("rows").replaceChildren(...rows);
  byId("page").textContent =
    pages > 1 ? fill(gettext("Page %(page)s of %(pages)s"), { page: page + 1, pages }) : "";
}

/** @param {string} textContent @param {string} [className] */
const setStatus = (textContent, className = "") => Object.assign(byId("status"), { textContent, className });

async function read() {
  const response = await fetch("/api/admin/scoreboard", {
    headers: { "X-Game": byId("projector").dataset.game ?? "" },
    signal: timeoutSignal(REFRESH_MS),
  });
  if (response.status === 401) return setStatus(gettext("Signed out. Reload this page to sign in."), "stale");
  if (!response.ok) throw new Error(response.statusText);
  const board = await response.json();
  players = board.players;
  const results = board.provisional ? gettext("Results (provisional)") : gettext("Final results");
  setStatus(board.ended ? results : gettext("Scores so far"));
  draw();
}

async function refresh() {
  await read().catch(() => setStatus(gettext("No connection. These scores may be out of date."), "stale"));
  setTimeout(refresh, REFRESH_MS);
}

refresh();
setInterval(() => {
  page += 1;
  draw();
}, PAGE_MS);
