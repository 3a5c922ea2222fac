// The Simulator screen's panel that reads a state from six photos.
//
// The page only makes the photos small enough to send. The service reads them.
import { callWithoutSession, ServiceError } from "../connection.js";
import { byId, html, runAndShowErrors, showMessage } from "../dom.js";
import { errorMessage } from "../format.js";
import { FACES } from "../view/puzzle.js";

/** @typedef {import("../connection.js").Message} Message */

const SIDE_MAX_PIXELS = 900;
const DATA_URL_MAX = 115000; // characters that fit in a call, with room to spare

/** @type {Map<string, number[][]>} By face: the RGB of each sticker. */
const readings = new Map();

/**
 * Returns a photo as a JPEG data URL that fits in a call.
 * @param {File} file
 */
async function shrinkToDataUrl(file) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("this is not a picture that the browser can read");
  });
  for (
    let scale = Math.min(1, SIDE_MAX_PIXELS / Math.max(bitmap.width, bitmap.height));
    ;
    scale *= 0.85
  ) {
    const canvas = html("canvas", {
      width: Math.ceil(scale * bitmap.width),
      height: Math.ceil(scale * bitmap.height),
    });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    const url = canvas.toDataURL("image/jpeg", 0.9);
    if (url.length <= DATA_URL_MAX) return url;
  }
}

/** @param {string} face @param {File} file @param {string} puzzle */
async function readFace(face, file, puzzle) {
  const slot = byId(`photo-${face}`);
  readings.delete(face);
  slot.classList.remove("read");
  slot.querySelector("img")?.remove();
  try {
    const src = await shrinkToDataUrl(file);
    slot.prepend(html("img", { src, alt: "" }));
    readings.set(
      face,
      (await callWithoutSession("read-face", { picture: src.split(",")[1], puzzle })).rgb,
    );
    slot.classList.add("read");
  } catch (failure) {
    throw new Error(`face ${face}, ${file.name}: ${errorMessage(failure)}`, { cause: failure });
  }
}

/**
 * Reads one file as this face, or several as the faces that their names give.
 * @param {string} face
 * @param {File[]} files
 * @param {string} puzzle
 */
async function readFiles(face, files, puzzle) {
  const names = files.map((file) =>
    files.length > 1 ? file.name.split(".")[0].toUpperCase() : face,
  );
  if (names.some((name) => name.length !== 1 || !FACES.includes(name)))
    throw new Error("to choose several photos at once, name them U, R, F, D, L and B");
  for (const [index, file] of files.entries()) await readFace(names[index], file, puzzle);
}

/** Removes every photo, and what was read from it. */
export function forgetPhotos() {
  readings.clear();
  for (const slot of byId("photos").children) {
    slot.classList.remove("read");
    slot.querySelector("img")?.remove();
  }
}

/**
 * Builds a slot for each face's photo. Call it once. `puzzle` returns the chosen puzzle. `onScan`
 * gets the scan when all six have been read, even if it is only a guess.
 * @param {() => string} puzzle
 * @param {(scan: Message) => unknown} onScan
 */
export function setUpPhotos(puzzle, onScan) {
  byId("photos").append(
    ...[...FACES].map((face) => {
      const input = html("input", {
        type: "file",
        accept: "image/*",
        multiple: "",
        "aria-label": `Photo of face ${face}`,
      });
      input.addEventListener("change", () =>
        runAndShowErrors(async () => {
          const files = [...(input.files ?? [])];
          input.value = "";
          showMessage("");
          await readFiles(face, files, puzzle());
          if (readings.size < FACES.length) return;
          await callWithoutSession("read-cube", {
            rgb: [...FACES].flatMap((each) => readings.get(each)),
          }).then(onScan, (failure) => {
            if (failure instanceof ServiceError && failure.result) onScan(failure.result);
            throw failure;
          });
        }),
      );
      return html("label", { id: `photo-${face}` }, html("b", {}, face), input);
    }),
  );
}
