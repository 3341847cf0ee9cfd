// The browser asks before a form with changes is left by any way but Save, Cancel or Delete.

/** @param {HTMLFormElement} form */
function guard(form) {
  const contents = () =>
    JSON.stringify([...new FormData(form).values()].map((one) => (one instanceof File ? one.name : one)));
  // Taken at the first touch, once other scripts have filled in their part.
  let untouched = form.querySelector("p.errornote") ? "refused" : "";
  for (const kind of ["pointerdown", "keydown"])
    addEventListener(kind, () => (untouched ||= contents()), { capture: true });

  const letGo = () => (form.dataset.kept = "");
  addEventListener("submit", (event) => event.target === form && !event.defaultPrevented && letGo());
  for (const link of form.querySelectorAll(".closelink, .deletelink")) link.addEventListener("click", letGo);
  addEventListener("pageshow", () => delete form.dataset.kept);
  addEventListener("beforeunload", (event) => {
    const changed = (untouched && untouched !== contents()) || form.querySelector("[data-unsaved]");
    if (changed && !("kept" in form.dataset)) event.preventDefault();
  });
}

const form = document.querySelector("#content-main form[id$='_form']");
if (form instanceof HTMLFormElement) guard(form);
