// Pocket mode: a black screen that stays on and ignores touches. It repeats, dimly, what the PDA warns of.
import { addCeaseFireControl, ceaseFireBand } from "../../world/cease-fire.js";
import { byId, h } from "../../world/dom.js";
import { identityOf, messageText } from "../../world/gm-messages.js";
import { setLayer } from "../../world/layers.js";
import { buzz, chime, prepareSound } from "../device/sound-and-vibration.js";
import { pressingMessages } from "../inbox/view.js";
import { addMapButton } from "../map/buttons.js";
import { groundWarning } from "../position/boundaries.js";
import { state, update, watch } from "../state.js";
import { slider } from "./slider.js";

const news = h("div", { class: "news", tabindex: -1 });
const screen = h("section", { id: "pocket", role: "dialog", hidden: true });

/** @type {import("../../world/layers.js").Layer} */
const layer = { rank: "pocket", element: screen, onTop: () => news.focus() };

/** @type {string[]} */
let known = [];

/** @param {string} selector */
const allShown = (selector) => [...document.querySelectorAll(`${selector}:not([hidden])`)];

/** Whatever a system shows in a strip or a banner is here too, so none needs to know of pocket mode. */
function lines() {
  const line = (/** @type {Element} */ one) => h("p", {}, one.textContent);
  const strips = allShown(".strip").map((strip) =>
    h(
      "p",
      {},
      h("strong", {}, strip.querySelector("strong")?.textContent),
      strip.querySelector("p")?.textContent,
    ),
  );
  const messages = pressingMessages().filter((one) => !one.ceaseFire);
  return [
    ...messages.filter((one) => one.urgent).map(messageText),
    ...strips,
    ...allShown("#banners p").map(line),
    ...messages.filter((one) => !one.urgent).map(messageText),
    ...allShown("#notices .loss p").map(line),
  ];
}

/** The player should look at the phone when one of these comes or goes. An urgent message has its own alarm. */
const concerns = () =>
  [
    ...allShown(".strip").map((strip) => `${strip.id} ${strip.getAttribute("data-level")}`),
    ...pressingMessages().map((one) => !one.urgent && `message ${identityOf(one)}`),
    ...allShown("#notices .loss p").map((loss) => loss.textContent),
    state.comingEmission && `emission ${state.comingEmission.deadly}`,
    groundWarning() && "ground",
    state.game?.paused && "paused",
    state.game?.ended && "ended",
  ].filter((concern) => typeof concern === "string");

function render() {
  if (!state.isPocketed) return;
  const shown = lines();
  if (news.textContent !== shown.map((line) => line.textContent).join("")) news.replaceChildren(...shown);
  const before = known;
  known = concerns();
  if (known.join() === before.join()) return;
  buzz([400, 150, 400]);
  chime();
}

/** @param {boolean} isPocketed */
function setPocketed(isPocketed) {
  known = concerns();
  update({ isPocketed });
  // A reload for a new version would let the screen sleep.
  screen.toggleAttribute("data-busy", isPocketed);
  byId("pda").classList.toggle("pocketed", isPocketed);
  setLayer(layer, isPocketed);
}

function enter() {
  prepareSound();
  setPocketed(true);
}

export function startPocket() {
  const title = gettext("Pocket mode");
  screen.setAttribute("aria-label", title);
  screen.append(
    h("h2", {}, title),
    news,
    ceaseFireBand(),
    slider(gettext("Slide to use the PDA"), () => setPocketed(false)),
  );
  // Cloth could press a button, and the GMs would believe that the player has stopped.
  addCeaseFireControl((confirm) => slider(gettext("Slide: I have stopped"), confirm));
  screen.addEventListener("contextmenu", (event) => event.preventDefault());
  const button = { type: "button", class: "button", onclick: enter };
  const onMap = h("button", { ...button, id: "to-pocket", "aria-label": title }, gettext("Pocket"));
  addMapButton(onMap);
  byId("pocket-mode").addEventListener("click", enter);
  watch(["isPocketed", "inbox"], render);
  setInterval(render, 500);
}
