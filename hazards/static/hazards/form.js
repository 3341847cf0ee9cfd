// Shows only the fields that the chosen kind uses. One with an error stays, so that it can be mended.
const KIND_BY_FIELD = { anomaly_type: "anomaly", dose_per_minute: "anomaly", wait_seconds: "base" };

function showFields() {
  const chosen = /** @type {HTMLInputElement | null} */ (document.querySelector("[name=kind]:checked"));
  for (const [name, kind] of Object.entries(KIND_BY_FIELD)) {
    const row = /** @type {HTMLElement | null} */ (document.querySelector(`.field-${name}`));
    const box = row?.querySelector("input");
    if (!row || !box) continue;
    row.hidden = chosen?.value !== kind && !row.querySelector(".errorlist");
    if (row.hidden && !box.checkValidity()) box.value = box.defaultValue;
  }
}

document.addEventListener("change", showFields);
showFields();
