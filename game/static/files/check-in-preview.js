// A column that the GM calls a phone or a medical note is meant to be kept.
import { byId, pageData } from "../world/dom.js";

byId("check_in_form").addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || target.name !== "columns") return;
  const box = target.closest("tr")?.querySelector("input");
  if (box) box.checked = pageData("kept-roles").includes(target.value);
});
