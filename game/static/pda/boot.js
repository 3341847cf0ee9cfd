// Runs before the first paint and apart from the app, so that it works even if a stale app does not.
document.documentElement.classList.toggle("night", localStorage.getItem("night") === "on");

if (document.documentElement.dataset.page === "pda" && "serviceWorker" in navigator) {
  // The entrance's worker may hold the page while the PDA's first one is installed. That is no new version.
  const isStored = () => navigator.serviceWorker.controller?.scriptURL.endsWith("/pda/worker.js");
  let hadWorker = isStored();
  const reloadWhenIdle = () => {
    if (document.querySelector("[data-busy]")) setTimeout(reloadWhenIdle, 1000);
    else location.reload();
  };
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (hadWorker) reloadWhenIdle();
    hadWorker = isStored();
  });
  // Two workers, because a push subscription belongs to its registration, whose scope cannot change.
  const register = () =>
    navigator.serviceWorker
      .register("/pda/worker.js")
      .then(() => navigator.serviceWorker.register("/pda/worker.js?entrance", { scope: "/" }))
      .catch(() => "The self-test tells the player.");
  // By then the scripts are in the browser's cache, where the worker finds them.
  addEventListener("DOMContentLoaded", register);
}

// What was scanned with no session is after the #. A redirect keeps that part, but a form does not.
addEventListener("submit", ({ target }) => {
  if (target instanceof HTMLFormElement && target.id === "join")
    target.action = new URL(target.action).pathname + location.hash;
});
