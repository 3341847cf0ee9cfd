// Lists what waits, and how each thing that waited turned out. With neither, there is nothing to see.
import { fill, h } from "../../world/dom.js";
import { isAllStored } from "./entries.js";
import { clearOutcomes, startOutcomes } from "./outcomes.js";
import { addBanner } from "../registry.js";
import { state, watch } from "../state.js";
import { addTab, showTab } from "../screen/tabs.js";

const TRAY = "M4 14v6h16v-6M12 15V4M7 9l5-5 5 5";

/** @param {string} status @param {string} tag @param {string} label @param {string} text */
const card = (status, tag, label, text) =>
  h(
    "article",
    { class: "card", "data-status": status },
    h("header", {}, h("h3", {}, label), h("span", { class: "tag" }, tag)),
    text && h("p", {}, text),
  );

/** @param {number} entryCount */
function summary(entryCount) {
  if (state.queued.length) return gettext("Nothing counts until the server has answered.");
  if (!entryCount) return gettext("Everything has been sent.");
  return fill(gettext("Waiting: %(count)s. Nothing counts until the server has answered."), {
    count: entryCount,
  });
}

export function startOutboxView() {
  const { tab, view } = addTab("outbox", gettext("Outbox"), TRAY);
  const count = tab.appendChild(h("small", { id: "outbox-count" }));
  const clear = h("button", { class: "button", type: "button", onclick: clearOutcomes });
  clear.textContent = gettext("Clear the results");
  startOutcomes();
  addBanner(
    () =>
      !isAllStored() &&
      gettext("This phone cannot store your outbox. Keep the PDA open until all of it is sent."),
  );
  watch(["outbox", "queued", "outcomes"], () => {
    const [late, { queued, outcomes }] = [state.outbox.filter((entry) => entry.isLate), state];
    showTab("outbox", late.length + queued.length + outcomes.length > 0);
    count.textContent = String(late.length + queued.length || "");
    // Reloading for a new version would lose what is not stored.
    view.toggleAttribute("data-busy", !isAllStored());
    view.replaceChildren(
      h("h2", {}, gettext("Outbox")),
      h("p", { class: "dim" }, summary(late.length)),
      ...queued.map((line) => card("active", gettext("Waiting"), line, "")),
      ...late.map((entry) => card("active", gettext("Waiting"), entry.label, entry.reason ?? "")),
      ...outcomes.map(({ ok, label, text }) =>
        ok
          ? card("completed", gettext("Done"), label, text)
          : card("refused", gettext("Refused"), label, text),
      ),
      ...(outcomes.length ? [clear] : []),
    );
  });
}
