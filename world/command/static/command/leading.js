// A leader's commands, behind one button on the map.
import {
  act,
  addEntryKind,
  addMapButton,
  addStrip,
  ask,
  askForText,
  closeDialog,
  fill,
  h,
  onMap,
  poll,
  state,
  submit,
  update,
  watch,
} from "../pda/toolkit.js";

const [MOST_PINS, PIN_LENGTH] = [20, 40];
const [MINUTES, USUAL_MINUTES] = [[5, 15, 60, 240], 15];

/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick) => h("button", { class: "button", type: "button", onclick }, label);

const leads = () =>
  Boolean(/** @type {any} */ (state.player)?.leader && state.player?.team && !state.game?.ended);
const showHint = addStrip(
  "placing-pin",
  button(gettext("Cancel"), () => setPicking(false)),
);

/** @param {boolean} isPicking */
function setPicking(isPicking) {
  update({ isPicking });
  showHint(
    isPicking ? { title: gettext("Tap the map where the pin goes."), lines: [], level: "good" } : null,
  );
}

/** @param {L.LatLng} place */
async function placePin(place) {
  const choices = MINUTES.map((minutes) =>
    h(
      "option",
      { value: minutes * 60, selected: minutes === USUAL_MINUTES },
      fill(gettext("%(minutes)s min"), { minutes }),
    ),
  );
  const seconds = h("select", {}, ...choices);
  const more = [h("label", { class: "row" }, gettext("Stays for"), seconds)];
  const [title, agree] = [gettext("What is there?"), gettext("Place a pin")];
  const text = await askForText({ title, agree, more, draft: "pin", length: PIN_LENGTH });
  const body = { latitude: place.lat, longitude: place.wrap().lng, text, seconds: Number(seconds.value) };
  if (text) submit({ kind: "pin", route: "pins", body, label: text });
}

async function writeToTeam() {
  const label = gettext("Write to the team");
  const text = await askForText({ title: label, draft: "team" });
  if (text) submit({ kind: "team message", route: "team/messages", body: { text }, label });
}

/** @param {import("../pda/toolkit.js").Marker} pin */
function pinRow({ id, name }) {
  const remove = button(gettext("Remove"), async () => {
    remove.disabled = true;
    // The row stays, or a second tap would hit the next pin.
    if ((await act(`pins/${id}/remove`, {})).ok) row.classList.add("removed");
    else remove.disabled = false;
    poll();
  });
  const row = h("div", { class: "row pin-row" }, h("span", {}, name), remove);
  return row;
}

function showCommands() {
  const pins = [...state.markers.values()].filter(({ kind }) => kind === "pin");
  const place = button(gettext("Place a pin"), () => {
    closeDialog();
    setPicking(true);
  });
  place.disabled = pins.length >= MOST_PINS;
  const count = fill(gettext("Pins: %(count)s of %(most)s"), { count: pins.length, most: MOST_PINS });
  const content = [place, button(gettext("Write to the team"), writeToTeam), h("p", { class: "dim" }, count)];
  ask({ title: gettext("Lead your team"), content: [...content, ...pins.map(pinRow)] });
}

// Neither has to wait behind a pickup or a trail.
addEntryKind("pin", { outcome: () => "", urgent: true });
addEntryKind("team message", { outcome: () => gettext("Sent to your team."), urgent: true });

const opener = button("⚐", showCommands);
opener.id = "lead";
opener.setAttribute("aria-label", gettext("Lead your team"));
watch(["player", "game"], () => {
  if (leads() === opener.isConnected) return;
  if (leads()) return addMapButton(opener);
  opener.remove();
  setPicking(false);
});

onMap((map) => {
  map.on("click", ({ latlng }) => {
    if (!state.isPicking) return;
    setPicking(false);
    placePin(latlng);
  });
});
