// The camera, and what this phone can read by itself.

const LOOK_EVERY_MS = 200;
const LONGEST_LOOK_MS = 3000;
const LONGEST_SIDE = 1280;
// Under the server's limit, and short enough for a poor link.
const MOST_CHARACTERS = 300_000;

/** @typedef {{detect: (source: CanvasImageSource) => Promise<{rawValue: string}[]>}} Detector */

/** @returns {Promise<Detector | null>} */
export async function findDetector() {
  const Detector = Reflect.get(self, "BarcodeDetector");
  try {
    // Some browsers have the class and nothing behind it.
    const formats = await Detector.getSupportedFormats();
    return formats.includes("qr_code") ? new Detector({ formats: ["qr_code"] }) : null;
  } catch {
    return null;
  }
}

/** @param {Detector | null} detector @param {CanvasImageSource} source */
export async function textsIn(detector, source) {
  if (!detector) return [];
  // A detector that waits for its download may never answer.
  /** @type {Promise<[]>} */
  const givenUp = new Promise((resolve) => setTimeout(resolve, LONGEST_LOOK_MS, []));
  const codes = await Promise.race([detector.detect(source).catch(() => []), givenUp]);
  return codes.map((code) => code.rawValue);
}

/** @param {any} error */
export function cameraProblem(error) {
  if (error.name === "NotAllowedError")
    return gettext("The camera is not allowed. Allow it in this site's settings.");
  if (error.name === "NotFoundError") return gettext("This device has no camera.");
  return gettext("The camera did not start. Another app may be using it.");
}

/**
 * Films for as long as `isWanted`, and hands on what it reads.
 * @param {HTMLVideoElement} video
 * @param {Detector} detector
 * @param {{isWanted: () => boolean, onTexts: (texts: string[]) => void}} viewer
 */
export async function film(video, detector, { isWanted, onTexts }) {
  const wishes = { facingMode: "environment", width: { ideal: LONGEST_SIDE } };
  const stream = await navigator.mediaDevices.getUserMedia({ video: wishes });
  try {
    Object.assign(video, { srcObject: stream, muted: true, hidden: !isWanted() });
    while (isWanted()) {
      const texts = video.readyState >= video.HAVE_CURRENT_DATA ? await textsIn(detector, video) : [];
      if (texts.length && isWanted()) onTexts(texts);
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

/** @param {Blob} file @returns {Promise<HTMLCanvasElement>} */
export async function shrink(file) {
  const image = new Image();
  // The page's content policy allows no blob: pictures.
  await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => (image.src = String(reader.result));
    image.onload = resolve;
    image.onerror = reader.onerror = reject;
    reader.readAsDataURL(file);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(image.width * scale);
  canvas.height = Math.ceil(image.height * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** @param {HTMLCanvasElement} canvas @returns {string} in base64 */
export function toJpeg(canvas) {
  let jpeg = "";
  for (const quality of [0.6, 0.35, 0.15, 0.05]) {
    jpeg = canvas.toDataURL("image/jpeg", quality).split(",")[1];
    if (jpeg.length <= MOST_CHARACTERS) break;
  }
  return jpeg;
}
