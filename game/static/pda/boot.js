// Runs before the first paint and apart from the app, so that it works even if a stale app does not.
document.documentElement.classList.toggle("night", localStorage.getItem("night") === "on");

if (document.documentElement.dataset.page === "pda" && "serviceWorker" in navigator) {
  let hadWorker = Boolean(navigator.serviceWorker.controller);
  const reloadBetweenHolds = () => {
    const busy = document.querySelector(
      '#hold:is([data-phase="starting"], [data-phase="holding"], [data-phase="sending"])',
    );
    if (busy) setTimeout(reloadBetweenHolds, 1000);
    else location.reload();
  };
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (hadWorker) reloadBetweenHolds();
    hadWorker = true;
  });
  navigator.serviceWorker.register("/pda/worker.js").catch(() => "The self-test tells the player.");
}
