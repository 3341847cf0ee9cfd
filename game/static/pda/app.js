import { startBag } from "./bag.js";
import { startControls } from "./controls.js";
import { startLink } from "./link.js";
import { startMap } from "./map-view.js";
import { currentFix, startPosition } from "./position.js";
import { startQuests } from "./quests.js";
import { startReporting } from "./reporting.js";
import { startStatus } from "./status.js";
import { startTabs } from "./tabs.js";

startTabs();
startStatus();
startMap();
startControls();
startBag();
startQuests();
startPosition();
startLink(currentFix);
startReporting();
