// Says how many wait to be let in.
import { addKind, addWarning, fill, h, may, pageData, state } from "../console/toolkit.js";

const link = () => h("a", { href: pageData("invitations-url") }, gettext("Show"));

addKind("join_request", { layers: {}, card: () => ({ facts: [], actions: [may("run") && link()] }) });
addWarning(() => {
  const count = [...state.rows.values()].filter((row) => row.kind === "join_request").length;
  return count > 0 && may("run") && fill(gettext("Waiting to be let in: %(count)s"), { count });
}, link());
