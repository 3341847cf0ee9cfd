// What lies on top of a phone's page. The rank decides, not who came last, as it would with `showModal`.
// An element with `data-above-layers`, such as the SOS button, stays within reach unless its CSS lets it be covered.

/** Lowest first. */
const RANKS = /** @type {const} */ (["dialog", "urgent message", "pocket", "cease-fire", "call for help"]);

/**
 * @typedef {object} Layer
 * @property {typeof RANKS[number]} rank
 * @property {HTMLElement} element
 * @property {HTMLElement} [backdrop]
 * @property {() => void} [dismiss] what Back and Escape do; without it they do nothing
 * @property {() => void} [onTop] called whenever it comes to lie on top
 */

/** @type {Layer[]} */
let shown = [];
/** @type {Element[]} */
let silenced = [];
/** @type {Element | null} */
let focusBeneath = null;
/** @type {(() => void)[]} */
const listeners = [];

/** @returns {Layer | undefined} */
export const topLayer = () => shown[shown.length - 1];
export const layerCount = () => shown.length;
/** @param {() => void} listener */
export const onLayers = (listener) => void listeners.push(listener);

/** @param {Element} parent @param {Element[]} reachable @returns {Element[]} */
const allBut = (parent, reachable) =>
  [...parent.children].flatMap((child) => {
    if (reachable.includes(child)) return [];
    return reachable.some((one) => child.contains(one)) ? allBut(child, reachable) : [child];
  });

/** @param {Layer[]} layers */
function arrange(layers) {
  const before = topLayer();
  shown = layers.sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));
  const top = topLayer();
  if (!before) focusBeneath = document.activeElement;
  for (const element of silenced) element.removeAttribute("inert");
  const above = document.querySelectorAll("[data-above-layers]");
  silenced = top ? allBut(document.body, [top.element, top.backdrop ?? top.element, ...above]) : [];
  for (const element of silenced) element.setAttribute("inert", "");
  if (top !== before) {
    if (top) top.onTop?.();
    else if (focusBeneath instanceof HTMLElement) focusBeneath.focus({ preventScroll: true });
  }
  for (const listener of listeners) listener();
}

/** @param {Layer} layer @param {boolean} isShown */
export function setLayer(layer, isShown) {
  if (shown.includes(layer) === isShown) return;
  const { element, backdrop } = layer;
  // The PDA is a stacking context, so its SOS button can lie only above what is inside it.
  if (!element.isConnected) (document.getElementById("pda") ?? document.body).append(element);
  element.hidden = !isShown;
  for (const one of [element, backdrop])
    one?.style.setProperty("z-index", `${2000 + RANKS.indexOf(layer.rank)}`);
  if (backdrop && isShown) element.before(backdrop);
  else backdrop?.remove();
  arrange(isShown ? [...shown, layer] : shown.filter((one) => one !== layer));
}

addEventListener("keydown", (event) => event.key === "Escape" && topLayer()?.dismiss?.());
