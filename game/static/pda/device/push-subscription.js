// A browser's push subscription, for the PDA and the console. It works only with the key that it was made for.

/** A browser that does not tell is believed. @param {PushSubscription} subscription @param {string} key in base64url */
export function isMadeFor(subscription, key) {
  const own = subscription.options?.applicationServerKey;
  if (!own) return true;
  return String.fromCharCode(...new Uint8Array(own)) === atob(key.replace(/-/g, "+").replace(/_/g, "/"));
}

/**
 * The one that the browser has, or a new one if that is for another key.
 * @param {PushManager} manager
 * @param {string} key
 * @param {(endpoint: string) => Promise<unknown>} forget tells the server of one that is replaced
 */
export async function subscriptionFor(manager, key, forget) {
  const old = await manager.getSubscription();
  if (old && isMadeFor(old, key)) return old;
  if (old) {
    await forget(old.endpoint);
    await old.unsubscribe();
  }
  return manager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
}
