// The scanner: a live camera where the phone can read codes, and everywhere a photo or typing.
import { ask, closeDialog } from "../world/dialog.js";
import { h } from "../world/dom.js";
import { showRefusal } from "./notices.js";
import { cameraProblem, film, findDetector, shrink, textsIn, toJpeg } from "./scan-camera.js";
import { meaningOf, scannables, useScan } from "./scan-codes.js";
import { foreignCode, queuePhoto } from "./scan-photos.js";
import { stamp } from "./steady-clock.js";

/** @param {File} file */
async function usePhoto(file) {
  const taken = stamp();
  const canvas = await shrink(file).catch(() => null);
  if (!canvas) return showRefusal(gettext("That is not a photo. Take another, or type the code."));
  const texts = await textsIn(await findDetector(), canvas);
  const scanned = texts.map(meaningOf).find(Boolean);
  if (scanned) useScan(scanned);
  else if (texts.length) showRefusal(foreignCode());
  else await queuePhoto(toJpeg(canvas), taken);
}

/** @param {string} label @param {() => unknown} onclick */
const choice = (label, onclick) => h("button", { class: "button", type: "button", onclick }, label);

export async function openScanner() {
  const detector = await findDetector();
  const video = h("video", { class: "viewfinder", autoplay: true, playsinline: true, hidden: true });
  const hint = h("p", { class: "dim", role: "status" });
  const picker = h("input", { type: "file", accept: "image/*", capture: "environment", hidden: true });
  picker.onchange = () => {
    if (!picker.files?.length) return;
    usePhoto(picker.files[0]);
    closeDialog();
  };
  const photo = choice(gettext("Take a photo"), () => picker.click());
  const typings = scannables.flatMap(({ typing, isInGame }) =>
    typing && isInGame() ? choice(typing.label, typing.start) : [],
  );
  let isOpen = true;
  // A reload for a new version would lose the photo that is being taken.
  hint.toggleAttribute("data-busy", true);
  ask({ title: gettext("Scan"), content: [video, hint, picker, photo, ...typings] }).then(() => {
    isOpen = false;
    hint.removeAttribute("data-busy");
  });

  if (!detector) {
    photo.classList.add("primary");
    hint.textContent = gettext(
      "Take a close, sharp photo of the QR code. It is read when you have signal, so with none it is safer to type the code.",
    );
    return;
  }
  /** @param {string} text */
  const complain = (text) => Object.assign(hint, { className: "problem", textContent: text });
  /** @param {string[]} texts */
  function onTexts(texts) {
    const scanned = texts.map(meaningOf).find(Boolean);
    if (!scanned) return void complain(foreignCode());
    closeDialog();
    useScan(scanned);
  }
  hint.textContent = gettext("Point the camera at the QR code.");
  photo.hidden = true;
  try {
    await film(video, detector, { isWanted: () => isOpen && !document.hidden, onTexts });
    if (isOpen) closeDialog();
  } catch (error) {
    complain(cameraProblem(error));
    photo.hidden = false;
  }
}
