// Artifacts and emissions on the GM's console.
import {
  addKind,
  addMapAction,
  addMapButton,
  addToolbarButton,
  addWarning,
  ask,
  call,
  clockText,
  command,
  dropDown,
  editLink,
  fill,
  h,
  labelled,
  lookOf,
  move,
  pageData,
  phaseFact,
  remove,
  state,
  timerNow,
  uses,
} from "../console/toolkit.js";

/** @param {L.LatLng} place */
async function spawnAt(place) {
  const type = dropDown(state.game?.items.filter((item) => item.kind === "artifact") ?? []);
  /** @type {{name: string, settings: object}[]} */
  const presets = [{ name: gettext("No respawn"), settings: {} }, ...pageData("presets")];
  const preset = dropDown(presets.map(({ name }, index) => ({ id: String(index), name })));
  const content = [labelled(gettext("Type"), type), labelled(gettext("Respawn"), preset)];
  if (!(await ask({ title: gettext("Spawn here"), content, agree: gettext("Spawn Artifact") }))) return;
  const body = { typeId: type.value, latitude: place.lat, longitude: place.wrap().lng };
  await call("POST", "artifacts/spawn", { ...body, ...presets[preset.selectedIndex].settings });
}

function spawnAtOwnPosition() {
  const title = gettext("Your position is not known");
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => spawnAt(L.latLng(coords.latitude, coords.longitude)),
    (error) => ask({ title, content: [h("p", {}, error.message)] }),
    { enableHighAccuracy: true, timeout: 20_000 },
  );
}

async function startEmission() {
  const seconds = h("input", { type: "number", min: 0, max: 3600, value: 60, required: true });
  const what = h(
    "p",
    {},
    gettext("After a warning on every PDA, every free or waiting artifact appears at a new place."),
  );
  const risks = h("p", { role: "alert", hidden: true }, h("b", {}, state.game?.strikeWarnings.join(" ")));
  const deadly = h("input", { type: "checkbox" });
  deadly.onchange = () => (risks.hidden = !deadly.checked);
  const choice = h("label", {}, deadly, " ", gettext("Deadly: kills those outside every shelter"));
  const content = [what, labelled(gettext("Warning, seconds"), seconds), choice, risks];
  if (await ask({ title: gettext("Emission"), content, agree: gettext("Start") }))
    await call("POST", "emissions", { warningSeconds: seconds.valueAsNumber, deadly: deadly.checked });
}

function describeEmission() {
  if (!state.game?.emissionAt || state.game.endedAt) return null;
  const time = clockText((state.game.emissionAt - timerNow()) / 1000);
  const text = state.game.emissionIsDeadly
    ? gettext("Deadly emission in %(time)s. The players have been warned.")
    : gettext("Emission in %(time)s. The players have been warned.");
  return fill(text, { time });
}

async function cancelEmission() {
  const id = state.game?.emissionId;
  const content = [h("p", {}, gettext("The warning leaves every PDA, and no artifact moves."))];
  const agree = gettext("Call it off");
  if (!(await ask({ title: gettext("Cancel the emission?"), content, agree, style: "danger" }))) return;
  if (state.game?.emissionId === id) await call("DELETE", `emissions/${id}`);
  else await ask({ title: gettext("That emission has already struck or been cancelled.") });
}

addKind("artifact", {
  layers: {
    lying: { label: gettext("Artifacts"), color: "#5be38a" },
    upcoming: { label: gettext("Upcoming positions"), color: "#5be38a", hollow: true },
    finished: { label: gettext("Extracted and expired"), color: "#9aa59c", hollow: true, off: true },
  },
  states: {
    hidden: { layer: "lying", label: gettext("On the field") },
    extracting: { layer: "lying", label: gettext("Extracting"), color: "#ffd23f" },
    respawning: { layer: "upcoming", label: gettext("Respawning") },
    scheduled: { layer: "upcoming", label: gettext("Scheduled") },
    pooled: { layer: "upcoming", label: gettext("Waiting in its pool"), color: "#9aa59c" },
    dormant: { layer: "upcoming", label: gettext("Outside its phase"), color: "#9aa59c" },
    extracted: { layer: "finished", label: gettext("Extracted") },
    expired: { layer: "finished", label: gettext("Expired") },
  },
  isRinged: (row) => Boolean(row.reportedBy),
  trouble({ id, name, reportedBy }) {
    if (!reportedBy) return null;
    return {
      text: fill(gettext("%(player)s cannot reach %(name)s"), { player: reportedBy, name }),
      action: command("run", gettext("Redraw"), () => call("POST", `artifacts/${id}/redraw`)),
    };
  },
  card(row) {
    const route = `artifacts/${row.id}`;
    const layer = lookOf(row).layer;
    return {
      facts: [
        phaseFact(row),
        row.claimedBy && fill(gettext("Held by %(name)s"), { name: row.claimedBy }),
        row.reportedBy && fill(gettext("%(name)s cannot reach it"), { name: row.reportedBy }),
        fill(gettext("Pickups: %(count)s"), { count: row.count ?? 0 }),
      ],
      actions: [
        layer !== "lying" &&
          !row.outsidePhase &&
          command("run", gettext("Respawn now"), () => call("POST", `${route}/respawn`)),
        row.state === "extracting" &&
          command("run", gettext("Release the claim"), () => call("POST", `${route}/release`)),
        layer !== "finished" &&
          command("run", gettext("Draw a new position"), () => call("POST", `${route}/redraw`)),
        Boolean(row.reportedBy) &&
          command("run", gettext("Dismiss the report"), () => call("DELETE", `${route}/report`)),
        command("run", gettext("Move"), () => move(row, route, ["originalLatitude", "originalLongitude"])),
        editLink(row),
        command("own", gettext("Remove"), () => remove(row, route), "danger"),
      ],
    };
  },
});
if (uses("artifacts")) {
  addMapAction(gettext("Spawn here"), spawnAt);
  addMapButton("✚", gettext("Spawn at my position"), spawnAtOwnPosition);
}
if (uses("emissions")) addToolbarButton("emission", gettext("Emission"), startEmission);
addWarning(describeEmission, command("own", gettext("Cancel"), cancelEmission));
addWarning(
  () => state.game?.awaitsDeadlyEmission && !state.game.endedAt && state.game.strikeWarnings.join(" "),
);
