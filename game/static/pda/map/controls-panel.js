// The panel under the map gives way while no system shows anything in it.

export function startPanel() {
  const panel = document.querySelector(".controls");
  if (!panel) return;
  const fit = () => panel.classList.toggle("empty", !panel.querySelector(":scope > :not([hidden])"));
  new MutationObserver(fit).observe(panel, { subtree: true, childList: true, attributeFilter: ["hidden"] });
  fit();
}
