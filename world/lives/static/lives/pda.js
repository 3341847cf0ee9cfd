// Death on the PDA: saying "I'm hit", what the dead see, and looting.
import { addBar } from "../pda/toolkit.js";
import { startDeathView } from "./death-view.js";
import { isHitOnItsWay, lifeNow, startHitButton } from "./hit.js";
import { startLooting } from "./looting.js";

addBar(() => lifeNow()?.death && { label: gettext("Dead"), text: gettext("You are dead."), isLasting: true });
addBar(
  () => lifeNow()?.wound && { label: gettext("Wounded"), text: gettext("You are wounded."), isLasting: true },
);
addBar(() => isHitOnItsWay() && { label: gettext("Hit"), text: gettext("You have said that you are hit.") });
startHitButton();
startDeathView();
startLooting();
