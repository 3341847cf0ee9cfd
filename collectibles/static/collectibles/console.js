// Rooms on the GM's console.
import { addKind, fill } from "../console/toolkit.js";

addKind("room", {
  layers: { room: { label: gettext("Rooms"), color: "#d3a4ff", radius: 9 } },
  states: { room: { label: gettext("Room") } },
  card: (row) => ({ facts: [fill(gettext("Lying there: %(stock)s"), { stock: row.stock })] }),
});
