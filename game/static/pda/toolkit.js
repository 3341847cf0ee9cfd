// All that a system's script may use on the PDA. Other pages must not import it, since it loads most of the PDA.
// docs/develop/scripts.md describes each name.
export { ceaseFireBand } from "../world/cease-fire.js";
export { clockText } from "../world/clock.js";
export { ask, askForCode, closeDialog } from "../world/dialog.js";
export { byId, fill, h } from "../world/dom.js";
export { messageCard } from "../world/gm-messages.js";
export { withRetries } from "../world/http.js";
export { setLayer } from "../world/layers.js";
export { timeOf } from "../world/message-parts.js";
export { keepBadge, showBadge } from "./badge.js";
export { giveUp } from "./bag-news.js";
export { askServerTime, secondsUntil } from "./clock/server-clock.js";
export { serverNow, stamp } from "./clock/steady-clock.js";
export { NO_ANSWER, act, request, send } from "./connection/api.js";
export { hearAnew, poll } from "./connection/link.js";
export { serverText } from "./connection/server-messages.js";
export { buzz, speaker } from "./device/sound-and-vibration.js";
export { gearFacts } from "./gear.js";
export { confirmMessages } from "./inbox/messages.js";
export { pressingMessages } from "./inbox/view.js";
export { askForText } from "./inbox/writing.js";
export { circleOf } from "./map/markers.js";
export { moneyText } from "./money.js";
export { addMapButton } from "./map/buttons.js";
export { offerNearest } from "./nearby.js";
export { barred, isLinked, outOfPlace, showObstacle, watchObstacles, whyNot } from "./obstacles.js";
export { addEntryKind, submit, waiting, withdraw } from "./outbox.js";
export { WORST_USABLE_ACCURACY, hasLeft, offset, weigh } from "./position/belief.js";
export { metersOutside } from "./position/boundaries.js";
export { bearingTo, detectionRange, latLng, metersTo, nearestMarker, reach } from "./position/distances.js";
export { askForGps, currentFix, gpsProblem, secondsSinceFix, waitForFix } from "./position/gps.js";
export { needsGps } from "./position/need.js";
export { reportSteadily } from "./position/reporting.js";
export { followTrail, isTrailWaiting } from "./position/trail.js";
export { showQr } from "./qr-dialog.js";
export { addObjectiveLook, objectiveButton } from "./quest-objectives.js";
export {
  addBanner,
  addBar,
  addGpsWish,
  addHeat,
  addHunt,
  addItemAction,
  addItemNote,
  addLook,
  addPicture,
  addTexts,
  keepField,
  onMap,
  onMessage,
  onScan,
} from "./registry.js";
export { addScannable, photoOf } from "./scan-codes.js";
export { sendFromPhoto } from "./scan/photo-queue.js";
export { setUnfinished } from "./screen/leave-warning.js";
export { showLoss, showNews, showNotice, showRefusal } from "./screen/notices.js";
export { slider } from "./screen/slider.js";
export { addStrip, wayTo } from "./screen/strip.js";
export { addTab, showView } from "./screen/tabs.js";
export { sinceReset, state, update, watch } from "./state.js";
export { everTrue, recall, remember } from "./storage/memory.js";
export { bagActions, itemPicture } from "./views/bag.js";

/**
 * @typedef {import("./types").Answer} Answer
 * @typedef {import("./types").BagSlot} BagSlot
 * @typedef {import("./types").ComingEmission} ComingEmission
 * @typedef {import("./types").Death} Death
 * @typedef {import("./types").Entry} Entry
 * @typedef {import("./types").Fix} Fix
 * @typedef {import("./types").Gear} Gear
 * @typedef {import("../world/layers.js").Layer} Layer
 * @typedef {import("./types").Loot} Loot
 * @typedef {import("./types").Marker} Marker
 * @typedef {import("./registry.js").Obstacle} Obstacle
 * @typedef {import("./screen/strip.js").Said} Said
 * @typedef {import("./position/belief.js").Sighting} Sighting
 * @typedef {import("./position/belief.js").Track} Track
 */
