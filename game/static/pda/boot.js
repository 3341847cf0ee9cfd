// Runs before the first paint and apart from the app, so that it works even if a stale app does not.
document.documentElement.classList.toggle("night", localStorage.getItem("night") === "on");

if (document.documentElement.dataset.page === "pda" && "serviceWorker" in navigator) {
  let hadWorker = Boolean(navigator.serviceWorker.controller);
  const reloadWhenIdle = () => {
    if (document.querySelector("[data-busy]")) setTimeout(reloadWhenIdle, 1000);
    else location.reload();
  };
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (hadWorker) reloadWhenIdle();
    hadWorker = true;
  });
  navigator.serviceWorker.register("/pda/worker.js").catch(() => "The self-test tells the player.");
}
