import { call } from "../console/api.js";
import { addKind, button, editLink } from "../console/registry.js";

addKind("crate", {
  states: { falling: { hollow: true }, opened: { color: "#9aa59c" } },
  card: (row) => ({
    actions: [
      row.state === "falling" && button(gettext("Land now"), () => call("POST", `crates/${row.id}/drop`)),
      editLink(row),
    ],
  }),
});
