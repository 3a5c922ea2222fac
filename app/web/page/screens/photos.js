// A panel that reads a state from six photos.
//
// The page only makes the photos small enough to send. The service reads them.
import { callWithoutSession } from "../connection.js";
import { html, runAndShowErrors, showMessage } from "../dom.js";
import { ServiceError } from "../failure.js";
import { errorMessage } from "../format.js";
import { FACES } from "../view/puzzle.js";

/** @typedef {import("../store.js").Message} Message */

const SIDE_MAX_PIXELS = 900;
const DATA_URL_MAX = 115000; // characters that fit in a call, with room to spare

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

/** A slot for each face's photo, in a container. */
export class PhotoPanel {
  /** @type {Map<string, number[][]>} By face: the RGB of each sticker. */
  readings = new Map();

  /**
   * `puzzle` returns the chosen puzzle. `onScan` gets the scan when all six photos have been read,
   * even if it is only a guess, and whether it is sure.
   * @param {HTMLElement} container
   * @param {() => string} puzzle
   * @param {(scan: Message, isSure: boolean) => unknown} onScan
   */
  constructor(container, puzzle, onScan) {
    this.container = container;
    this.puzzle = puzzle;
    this.onScan = onScan;
    container.append(...[...FACES].map((face) => this.makeSlot(face)));
  }

  /** @param {string} face */
  makeSlot(face) {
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
        await this.readFiles(face, files);
        if (this.readings.size === FACES.length) await this.readCube();
      }),
    );
    return html("label", { id: `${this.container.id}-${face}` }, html("b", {}, face), input);
  }

  /** @param {string} face */
  emptySlot(face) {
    const slot = this.container.children[FACES.indexOf(face)];
    this.readings.delete(face);
    slot.classList.remove("read");
    slot.querySelector("img")?.remove();
    return slot;
  }

  /** @param {string} face @param {File} file */
  async readFace(face, file) {
    const slot = this.emptySlot(face);
    try {
      const src = await shrinkToDataUrl(file);
      const params = { picture: src.split(",")[1], puzzle: this.puzzle() };
      slot.prepend(html("img", { src, alt: "" }));
      this.readings.set(face, (await callWithoutSession("read-face", params)).rgb);
      slot.classList.add("read");
    } catch (failure) {
      throw new Error(`face ${face}, ${file.name}: ${errorMessage(failure)}`, { cause: failure });
    }
  }

  /**
   * Reads one file as this face, or several as the faces that their names give.
   * @param {string} face
   * @param {File[]} files
   */
  async readFiles(face, files) {
    const names = files.map((file) =>
      files.length > 1 ? file.name.split(".")[0].toUpperCase() : face,
    );
    if (names.some((name) => name.length !== 1 || !FACES.includes(name)))
      throw new Error("to choose several photos at once, name them U, R, F, D, L and B");
    for (const [index, file] of files.entries()) await this.readFace(names[index], file);
  }

  async readCube() {
    const rgb = [...FACES].flatMap((face) => this.readings.get(face));
    await callWithoutSession("read-cube", { rgb }).then(
      (scan) => this.onScan(scan, true),
      (failure) => {
        if (failure instanceof ServiceError && failure.result) this.onScan(failure.result, false);
        throw failure;
      },
    );
  }

  /** Removes every photo, and what was read from it. */
  forget() {
    for (const face of FACES) this.emptySlot(face);
  }
}
