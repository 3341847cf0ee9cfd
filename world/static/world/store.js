// What a page knows, in named parts. Views subscribe to the parts that they draw.

/**
 * @template {object} State
 * @param {State} state changed in place
 */
export function createStore(state) {
  /** @type {{parts: string[], listener: () => unknown}[]} */
  const subscriptions = [];
  /** @type {Set<string>} */
  let changed = new Set();

  function notify() {
    const names = changed;
    changed = new Set();
    for (const { parts, listener } of subscriptions) if (parts.some((part) => names.has(part))) listener();
  }

  /** Calls the listener after any of the parts changes. @param {string[]} parts @param {() => unknown} listener */
  const onChange = (parts, listener) => void subscriptions.push({ parts, listener });

  /** Like `onChange`, and also calls it now. @param {string[]} parts @param {() => unknown} listener */
  function watch(parts, listener) {
    onChange(parts, listener);
    listener();
  }

  /**
   * Listeners run in a microtask, once for all that changes together.
   * @param {Partial<State>} parts a Map counts as changed, since it is edited in place
   * @param {{force?: boolean}} [options] `force` tells the listeners even of an equal value
   */
  function update(parts, { force = false } = {}) {
    if (!changed.size) queueMicrotask(notify);
    for (const [name, value] of Object.entries(parts)) {
      // Redrawing what is the same would pull a button from under a finger.
      if (force || value instanceof Map || JSON.stringify(value) !== JSON.stringify(Reflect.get(state, name)))
        changed.add(name);
    }
    Object.assign(state, parts);
  }

  return { watch, onChange, update };
}
