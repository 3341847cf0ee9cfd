// How each thing that had to wait turned out.
import { state, update } from "../state.js";
import { recall, remember } from "../storage/memory.js";

/** @typedef {import("../types").Outcome} Outcome */

const MOST_OUTCOMES = 200;

/** @param {Outcome[]} outcomes */
function keep(outcomes) {
  remember("outcomes", outcomes);
  update({ outcomes });
}

/** Lists it in the outbox, in place of any with the same key. @param {Outcome} outcome */
export function addOutcome(outcome) {
  /** @type {Outcome[]} */
  const earlier = recall("outcomes") ?? state.outcomes;
  keep([outcome, ...earlier.filter(({ key }) => key !== outcome.key)].slice(0, MOST_OUTCOMES));
}

export const clearOutcomes = () => keep([]);

export function startOutcomes() {
  const read = () => update({ outcomes: recall("outcomes") ?? [] });
  read();
  addEventListener("storage", ({ key }) => key?.endsWith(" outcomes") && read());
}
