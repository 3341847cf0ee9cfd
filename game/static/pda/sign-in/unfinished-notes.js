// On the sign-in page: what a PDA on this phone could not finish. `screen/leave-warning.js` left it there.
import { byId, h } from "../../world/dom.js";

for (const key of Object.keys(localStorage).filter((key) => key.startsWith("unfinished of "))) {
  /** @type {import("../screen/leave-warning.js").Unfinished} */
  const { title, ifSignedOut, links } = JSON.parse(localStorage.getItem(key) ?? "");
  byId("unfinished").append(
    h(
      "section",
      { class: "unfinished" },
      h("h2", {}, title),
      ...ifSignedOut.map((line) => h("p", {}, line)),
      ...links.map(({ label, href }) => h("a", { class: "button", href }, label)),
    ),
  );
}
