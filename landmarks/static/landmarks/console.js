import { addKind, command, editLink, move, remove } from "../console/toolkit.js";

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
