// A scanner for any page that has a #dialog: a live camera where the phone can read codes, and everywhere a photo.
import { ask, closeDialog } from "../../world/dialog.js";
import { h } from "../../world/dom.js";
import { cameraProblem, film, findDetector } from "./camera.js";

/**
 * @typedef {object} Scanner
 * @property {string} title
 * @property {string} photoHint for a phone that cannot read codes
 * @property {{label: string, start: () => unknown}[]} typings the ways without a camera
 * @property {(texts: string[]) => string | void} onTexts closes the dialog, or says what is wrong with them
 * @property {(file: File) => unknown} onPhoto
 */

/** @param {string} label @param {() => unknown} onclick */
const choice = (label, onclick) => h("button", { class: "button", type: "button", onclick }, label);

/** @param {Scanner} scanner */
export async function showScanner({ title, photoHint, typings, onTexts, onPhoto }) {
  const detector = await findDetector();
  const video = h("video", { class: "viewfinder", autoplay: true, playsinline: true, hidden: true });
  const hint = h("p", { class: "dim", role: "status" });
  const picker = h("input", { type: "file", accept: "image/*", capture: "environment", hidden: true });
  picker.onchange = () => {
    if (!picker.files?.length) return;
    onPhoto(picker.files[0]);
    closeDialog();
  };
  let wantsPhoto = false;
  // Always offered: Android's detector reads nothing until it has downloaded a part of itself.
  const photo = choice(gettext("Take a photo"), () => {
    [wantsPhoto, video.hidden, hint.className, hint.textContent] = [true, true, "dim", photoHint];
    picker.click();
  });
  const others = typings.map(({ label, start }) => choice(label, start));
  let isOpen = true;
  // A reload for a new version would lose the photo that is being taken.
  hint.toggleAttribute("data-busy", true);
  ask({ title, content: [video, hint, picker, photo, ...others] }).then(() => {
    isOpen = false;
    hint.removeAttribute("data-busy");
  });

  if (!detector) {
    photo.classList.add("primary");
    hint.textContent = photoHint;
    return;
  }
  /** @param {string | void} text */
  const complain = (text) => text && Object.assign(hint, { className: "problem", textContent: text });
  hint.textContent = gettext("Point the camera at the QR code. If nothing happens, take a photo.");
  try {
    const isWanted = () => isOpen && !wantsPhoto && !document.hidden;
    await film(video, detector, { isWanted, onTexts: (texts) => complain(onTexts(texts)) });
    if (isOpen && !wantsPhoto) closeDialog();
  } catch (error) {
    complain(cameraProblem(error));
  }
}
