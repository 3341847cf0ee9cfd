import { move, remove } from "../console/commands.js";
import { addKind, command, editLink } from "../console/registry.js";

addKind("landmark", {
  color: "#e9ecef",
  card: (landmark) => {
    const route = `landmarks/${landmark.id}`;
    return {
      actions: [
        command("own", gettext("Move"), () => move(landmark, route, ["latitude", "longitude"])),
        editLink(landmark),
        command("own", gettext("Remove"), () => remove(landmark, route), "danger"),
      ],
    };
  },
});
