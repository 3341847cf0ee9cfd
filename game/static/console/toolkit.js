// All that a system's script may use on the console and the other crew pages, so nothing here may need the map.
// docs/develop/scripts.md describes each name.
export { clockText } from "../world/clock.js";
export { ask, closeDialog } from "../world/dialog.js";
export { byId, fill, h, pageData } from "../world/dom.js";
export { phaseFact } from "../world/phase-fact.js";
export { call, read, slug } from "./api.js";
export { dropDown, labelled, move, remove } from "./commands.js";
export { nearestCrew } from "./crew.js";
export { lookOf, timeText } from "./looks.js";
export { personalLines } from "./personal-details.js";
export { scanPlayer } from "./player-scanner.js";
export {
  addKind,
  addMapAction,
  addMapButton,
  addPlayerPart,
  addToolbarButton,
  addWarning,
  button,
  caller,
  command,
  editLink,
  may,
  uses,
} from "./registry.js";
export { CHIME, SIREN, addAlarm } from "./siren.js";
export {
  goTo,
  onChange,
  pickOnMap,
  redraw,
  select,
  serverNow,
  showOnConsole,
  state,
  timeOfDay,
  timerNow,
  watch,
} from "./state.js";
export { teamsOf } from "./teams.js";

/**
 * @typedef {import("./registry.js").Card} Card
 * @typedef {import("./state.js").Row} Row
 * @typedef {import("./player-scanner.js").Shown} Shown
 */
