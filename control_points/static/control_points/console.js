import {
  addKind,
  addMapAction,
  ask,
  call,
  command,
  dropDown,
  editLink,
  fill,
  h,
  labelled,
  move,
  phaseFact,
  remove,
  state,
  uses,
} from "../console/toolkit.js";

/** @typedef {import("../console/toolkit.js").Row} Row */

const NOBODY = "nobody";

/** @param {Row} point */
async function setOwner(point) {
  const teams = dropDown([...(state.game?.teams ?? []), { id: NOBODY, name: gettext("Nobody") }]);
  const title = fill(gettext("Who holds %(name)s?"), { name: point.name });
  if (await ask({ title, content: [labelled(gettext("Team"), teams)], agree: gettext("Set the holder") }))
    await call("POST", `control-points/${point.id}/owner`, {
      teamId: teams.value === NOBODY ? null : teams.value,
    });
}

/** @param {Row} point */
function capture({ capturer, state, percent }) {
  if (!capturer) return null;
  const text =
    state === "contested"
      ? gettext("%(name)s is stopped at %(percent)s%.")
      : gettext("%(name)s is capturing it.");
  return fill(text, { name: capturer.name, percent });
}

/** @param {L.LatLng} place */
async function addAt(place) {
  const name = h("input", { type: "text", maxlength: 60, required: true });
  const title = gettext("Control point here");
  if (await ask({ title, content: [labelled(gettext("Name"), name)], agree: gettext("Add") }))
    await call("POST", "control-points", {
      name: name.value,
      latitude: place.lat,
      longitude: place.wrap().lng,
    });
}

if (uses("control-points")) addMapAction(gettext("Control point here"), addAt);
addKind("control_point", {
  color: "#f1f3f5",
  states: {
    waiting: { label: gettext("Not in play"), hollow: true },
    neutral: { label: gettext("Nobody holds it.") },
    held: { label: gettext("Held") },
    capturing: { label: gettext("Being captured") },
    contested: { label: gettext("Contested") },
  },
  isRinged: (point) => ["capturing", "contested"].includes(point.state),
  card: (point) => {
    const route = `control-points/${point.id}`;
    return {
      facts: [
        point.owner && fill(gettext("Held by %(name)s."), point.owner),
        capture(point),
        fill(gettext("Points a minute: %(points)s"), { points: point.pointsPerMinute }),
        phaseFact(point),
      ],
      actions: [
        command("run", gettext("Set the holder"), () => setOwner(point), "primary"),
        command("own", gettext("Move"), () => move(point, route, ["latitude", "longitude"])),
        editLink(point),
        command("own", gettext("Remove"), () => remove(point, route), "danger"),
      ],
    };
  },
});
