// Keeps the checklist's ticks true, and takes it away once the server has none.
const REFRESH_MS = 4000;

/** @param {HTMLElement} shown */
async function refresh(shown) {
  const address = new URL(location.href);
  address.searchParams.set("checklist", "");
  const response = await fetch(address, { redirect: "error" });
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("first-steps");
  if (!fresh) shown.remove();
  else if (fresh.textContent !== shown.textContent) shown.replaceChildren(...fresh.childNodes);
}

export function startChecklist() {
  const shown = document.getElementById("first-steps");
  if (!shown) return;
  setTimeout(async () => {
    if (!document.hidden) await refresh(shown).catch(() => "The next round tries again.");
    startChecklist();
  }, REFRESH_MS);
}
