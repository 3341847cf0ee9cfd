// A GM's service worker. It only shows pushes: its scope is this folder, where there is no page.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  const { title, body, tag, url } = event.data?.json() ?? {};
  const options = {
    body,
    tag,
    renotify: true,
    requireInteraction: true,
    icon: "/static/pda/icon-192.png",
    data: url,
  };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
