// Loads the systems' scripts. They have no script tags, because a phone may run an older app on a newer page.
import { h } from "../world/dom.js";
import { addBanner } from "./registry.js";

/** @returns {Promise<{scripts: string[], styles: string[]}>} */
async function listed() {
  const list = document.getElementById("systems");
  if (list) return JSON.parse(list.textContent ?? "");
  // The page that version 1.0.0 stored has no list, so the service worker keeps a copy.
  return (await self.caches?.match("/pda/systems.json"))?.json() ?? { scripts: [], styles: [] };
}

export async function loadSystems() {
  const { scripts, styles } = await listed();
  for (const href of styles) {
    if (!document.querySelector(`link[href="${href}"]`))
      document.head.append(h("link", { rel: "stylesheet", href }));
  }
  let isWhole = true;
  addBanner(
    () => !isWhole && gettext("A part of the PDA did not load. Reload the page when you have signal."),
  );
  for (const script of scripts) {
    await import(script).catch((error) => {
      isWhole = false;
      setTimeout(() => {
        throw error;
      });
    });
  }
}
