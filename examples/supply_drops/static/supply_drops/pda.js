import { fill, offerNearest } from "../pda/toolkit.js";

offerNearest({
  kind: "crate",
  label: gettext("Open the crate"),
  route: "crates/open",
  needsSlot: true,
  success: (answer) => fill(gettext("%(name)s is in your bag."), answer),
});
