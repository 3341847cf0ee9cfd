import { addKind, call, command, editLink } from "../console/toolkit.js";

addKind("crate", {
  states: { falling: { hollow: true }, opened: { color: "#9aa59c" } },
  card: (row) => ({
    actions: [
      row.state === "falling" &&
        command("run", gettext("Land now"), () => call("POST", `crates/${row.id}/drop`)),
      editLink(row),
    ],
  }),
});
