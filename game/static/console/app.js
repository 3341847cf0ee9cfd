import { byId } from "../world/dom.js";
import { fastForward } from "./commands.js";
import { startDetails } from "./details.js";
import { startDisputes } from "./disputes.js";
import { startEnding } from "./ending.js";
import { startLists } from "./lists.js";
import { startMap } from "./map.js";
import { startMessages } from "./messages.js";
import { startPausing } from "./pausing.js";
import { startPicking } from "./picking.js";
import { addPlayers } from "./players.js";
import { watchPushes } from "./pushes.js";
import { registered } from "./registry.js";
import { showStatus, startStatus } from "./status.js";
import { changes, connect, kindOf, store } from "./store.js";

function dropFirstSteps() {
  const hint = document.getElementById("first-steps");
  if (hint && [...store.rows.keys()].some((key) => kindOf(key) !== "player")) hint.remove();
}

byId("fast-forward").addEventListener("click", fastForward);
byId("fast-forward").before(...registered.toolbar);
changes.on("rows", dropFirstSteps);
addPlayers();
startMap();
startStatus();
startPausing();
startPicking();
startDetails();
startLists();
startMessages();
startEnding();
startDisputes();
watchPushes(showStatus);
connect();
