// Death on the PDA: saying "I'm hit", what the dead see, and looting.
import { addBar, state } from "../pda/toolkit.js";
import { startDeathView } from "./death-view.js";
import { isHitWaiting, startHitButton } from "./hit.js";
import { startLooting } from "./looting.js";

addBar(() => state.player?.death && { label: gettext("Dead"), text: gettext("You are dead.") });
addBar(() => isHitWaiting() && { label: gettext("Dead"), text: gettext("You have said that you are hit.") });
startHitButton();
startDeathView();
startLooting();
