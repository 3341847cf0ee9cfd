// The nearest NPC, and the two ways to kill one: attacking, or entering its actor's code.
import { byId, fill, h } from "../world/dom.js";
import { act } from "../pda/api.js";
import { askForCode } from "../world/dialog.js";
import { poll } from "../pda/link.js";
import { showLoss, showNotice, showRefusal } from "../pda/notices.js";
import { barred, showObstacle, watchObstacles, whyNot } from "../pda/obstacles.js";
import { currentFix } from "../pda/position.js";
import { metersTo, nearestMarker, reach } from "../pda/ranges.js";
import { state } from "../pda/state.js";

const ENCOUNTER_METERS = 50;

const reason = h("p");

let readyAt = 0;

function target() {
  const isNear = (/** @type {import("../pda/types").Marker} */ one) =>
    one.kind === "npc" && metersTo(one) <= Math.max(ENCOUNTER_METERS, reach());
  return (
    nearestMarker((one) => isNear(one) && !one.playedByActor && metersTo(one) <= reach()) ??
    nearestMarker(isNear)
  );
}

function render() {
  const npc = target();
  byId("encounter").hidden = !npc;
  if (!npc) return;
  const facts = { level: npc.level ?? 1, meters: Math.round(metersTo(npc)) };
  byId("npc-name").textContent = npc.name;
  byId("npc-facts").textContent = fill(gettext("level %(level)s, %(meters)s m"), facts);
  Object.assign(byId("npc-health"), { max: npc.maxHitPoints, value: npc.hitPoints });
  const wait = Math.ceil((readyAt - performance.now()) / 1000);
  const label = wait > 0 ? fill(gettext("Wait %(seconds)s s"), { seconds: wait }) : gettext("Attack");
  byId("attack").textContent = npc.playedByActor ? gettext("Enter a code") : label;
  const obstacle = whyNot(npc.playedByActor ? {} : { near: npc });
  showObstacle(obstacle, reason, [byId("attack")]);
  byId("attack").dataset.phase = !obstacle && (npc.playedByActor || wait <= 0) ? "ready" : "idle";
}

/** @param {import("../pda/types").Answer} answer */
function report(answer) {
  poll();
  if (!answer.ok || !answer.body.killed) return;
  const blow = answer.body;
  showNotice(fill(gettext("%(name)s defeated: +%(xp)s XP"), blow));
  if (blow.lootLost) showLoss(fill(gettext("Your bag is full, so %(loot)s was left behind."), blow));
  else if (blow.loot) showNotice(fill(gettext("%(name)s is in your bag."), { name: blow.loot }));
}

async function attack() {
  const [npc, fix] = [target(), currentFix()];
  if (npc?.playedByActor) return enterKillCode();
  if (!npc || !fix || performance.now() < readyAt) return;
  const answer = await act("npcs/attack", { markerId: npc.id, ...fix });
  if (answer.ok) {
    const seconds = state.game?.attackCooldownSeconds ?? 0;
    readyAt = performance.now() + seconds * 1000;
    for (let second = 0; second <= seconds; second++) setTimeout(render, second * 1000 + 20);
  }
  report(answer);
}

export async function enterKillCode() {
  const bar = barred();
  if (bar) return showRefusal(bar.text);
  const code = await askForCode(gettext("Enter a code"), gettext("An actor whom you defeat shows you one."));
  if (code) await sendKillCode(code);
}

/** @param {string} code */
export const sendKillCode = (code) => act("npcs/kill-code", { code }).then(report);

export function startCombat() {
  byId("attack").addEventListener("click", attack);
  byId("npc-health").after(reason);
  watchObstacles(["markers"], render);
}
