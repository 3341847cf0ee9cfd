// Adds the page's game to its links and forms, for a copied link and for a browser that sends no referrer.
import { h } from "./dom.js";

const game = new URLSearchParams(location.search).get("_game");

if (game) {
  for (const link of document.links) if (link.host === location.host) addGame(link, "href", game);
  for (const form of document.forms) {
    addGame(form, "action", game);
    // A GET form replaces the query of its address with its fields.
    if (form.method === "get") form.append(h("input", { type: "hidden", name: "_game", value: game }));
  }
}

/**
 * An address that leaves the admin, or names a game already, stays as it is.
 * @param {Element} element
 * @param {string} attribute
 * @param {string} slug
 */
function addGame(element, attribute, slug) {
  const url = new URL(element.getAttribute(attribute) ?? "", location.href);
  if (!url.href.startsWith(`${location.origin}/admin/`) || url.searchParams.has("_game")) return;
  url.searchParams.set("_game", slug);
  element.setAttribute(attribute, url.href);
}
