// The nearest NPC, and the two ways to kill one: attacking, or entering its actor's code.
import {
  act,
  addEntryKind,
  askForCode,
  barred,
  byId,
  currentFix,
  fill,
  h,
  metersTo,
  nearestMarker,
  poll,
  reach,
  showLoss,
  showNotice,
  showObstacle,
  showRefusal,
  state,
  submit,
  watchObstacles,
  whyNot,
} from "../pda/toolkit.js";

const ENCOUNTER_METERS = 50;

const reason = h("p");

let readyAt = 0;

function target() {
  const isNear = (/** @type {import("../pda/toolkit.js").Marker} */ one) =>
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
  const obstacle = whyNot(npc.playedByActor ? { canWait: true } : { near: npc });
  showObstacle(obstacle, reason, [byId("attack")]);
  byId("attack").dataset.phase = !obstacle && (npc.playedByActor || wait <= 0) ? "ready" : "idle";
}

/**
 * Shows lost loot, and gives the rest of the news. The bag itself announces what enters it.
 * @param {any} blow
 * @param {{isLate?: boolean}} [entry]
 */
export function tellOfKill(blow, entry) {
  const lines = [fill(gettext("%(name)s defeated: +%(xp)s XP"), blow)];
  if (blow.lootLost) showLoss(fill(gettext("Your bag is full, so %(loot)s was left behind."), blow));
  else if (blow.loot && entry?.isLate)
    lines.push(fill(gettext("%(name)s is in your bag."), { name: blow.loot }));
  return lines.join("\n");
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
  poll();
  if (answer.ok && answer.body.killed) showNotice(tellOfKill(answer.body));
}

export async function enterKillCode() {
  const bar = barred();
  if (bar) return showRefusal(bar.text);
  const code = await askForCode(gettext("Enter a code"), gettext("An actor whom you defeat shows you one."));
  if (code) await sendKillCode(code);
}

/** @param {string} code */
export function sendKillCode(code) {
  const id = code.replace(/[\s-]/g, "").toUpperCase();
  const label = fill(gettext("Actor's code %(code)s"), { code: id.slice(0, 12) });
  return submit({ kind: "kill code", route: "npcs/kill-code", body: { code }, label, id });
}

export function startCombat() {
  addEntryKind("kill code", { outcome: tellOfKill });
  byId("attack").addEventListener("click", attack);
  byId("npc-health").after(reason);
  watchObstacles(["markers"], render);
}
