// Whoever was signed in leaves nothing behind on the phone.
for (const key of Object.keys(localStorage))
  if (/^(player|unanswered actions of) /.test(key)) localStorage.removeItem(key);
for (const name of (await self.caches?.keys()) ?? []) if (name !== "night") await caches.delete(name);
for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) await worker.unregister();

export {};
