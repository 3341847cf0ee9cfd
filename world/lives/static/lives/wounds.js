// Wounds on the PDA, for a game that has them.
import { startTreating } from "./treating.js";
import { startWoundView } from "./wound-view.js";

startTreating();
startWoundView();
