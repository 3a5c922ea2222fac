// A panel that reads a state from six photos.
//
// The page only makes the photos small enough to send. The service reads them, and they
// decide the cube's size.
import { callWithoutSession } from "../connection.js";
import { button, html, runAndShowErrors, setText, showMessage } from "../dom.js";
import { ServiceError } from "../failure.js";
import { errorMessage } from "../format.js";
import { keep, kept } from "../store.js";
import { FACES } from "../view/puzzle.js";
import { draftOfScan } from "./draft.js";

/** @typedef {import("../store.js").Message} Message */
/** @typedef {{ name: string, src: string, size: number, rgb: number[][] }} Photo */
/**
 * @typedef {object} PhotoSet
 * @property {(Photo | null)[]} photos In the order of FACES.
 * @property {boolean} isUnordered They lie in any order, since their names gave none.
 * @property {boolean} isDone They have given a certain cube, so another photo is of the next cube.
 * @property {string} assumptions What that cube rests on.
 */

const SIDE_MAX_PIXELS = 900;
const DATA_URL_MAX = 115000; // characters that fit in a call, with room to spare
/** @type {PhotoSet} */
const EMPTY_SET = {
  photos: Array(FACES.length).fill(null),
  isUnordered: false,
  isDone: false,
  assumptions: "",
};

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

/**
 * Has the service read the face in a photo, of this size or else of the likeliest.
 * @param {string} name
 * @param {string | Promise<string>} dataUrl
 * @param {number} [wantedSize]
 * @returns {Promise<Photo>}
 */
async function readPhoto(name, dataUrl, wantedSize) {
  try {
    const src = await dataUrl;
    const params = { picture: src.split(",")[1], puzzle: wantedSize?.toString() };
    const { size, rgb } = await callWithoutSession("read-face", params);
    return { name, src, size, rgb };
  } catch (failure) {
    throw new Error(`${name}: ${errorMessage(failure)}`, { cause: failure });
  }
}

/**
 * Returns the photos, all read as faces of the size that most of them show.
 * @param {Photo[]} photos
 */
function inOneSize(photos) {
  /** @param {Photo} photo */
  const votes = (photo) => photos.filter(({ size }) => size === photo.size).length;
  const [{ size }] = photos.toSorted((one, other) => votes(other) - votes(one));
  return Promise.all(
    photos.map((photo) => (photo.size === size ? photo : readPhoto(photo.name, photo.src, size))),
  );
}

/**
 * Returns the slot that each file's name gives it, or null unless all name different faces.
 * @param {File[]} files
 */
function slotsByName(files) {
  const slots = files.map(({ name }) => [...FACES].indexOf(name.split(".")[0].toUpperCase()));
  return slots.includes(-1) || new Set(slots).size < slots.length ? null : slots;
}

/**
 * Returns what a scan has had to assume about its photos, or "".
 * @param {Message} scan
 */
function describeAssumptions({ rests_on_upright: upright, rests_on_order: order }) {
  const ways = [upright && "upright", order && "in its face's box, and not mirrored"];
  const assumed = ways.filter(Boolean).join(", ");
  return assumed && `Check that each is ${assumed}. Otherwise they show another cube.`;
}

/** A slot for each face's photo, in a container. The photos last over a reload. */
export class PhotoPanel {
  /** Goes up when the photos are removed. A reading that sees it change gives up. */
  generation = 0;
  /** Each choice is read after the one before. */
  readings = Promise.resolve();
  note = html("p", { class: "hint grow", role: "status" });
  removeButton = button("Remove the photos", () => this.forget());

  /**
   * `onDraft` gets the cube when six photos have been read, even if it is only a guess.
   * @param {HTMLElement} container
   * @param {(draft: import("./draft.js").Draft) => unknown} onDraft
   */
  constructor(container, onDraft) {
    this.id = container.id;
    this.onDraft = onDraft;
    /** @type {PhotoSet} */
    this.set = kept(this.id) ?? EMPTY_SET;
    this.slots = [...FACES].map((face, slot) => this.makeSlot(`${this.id}-${face}`, slot));
    container.append(
      html("div", { class: "photos" }, ...this.slots),
      html("div", { class: "row" }, this.note, this.removeButton),
    );
    this.change({});
  }

  /** @param {string} id @param {number} slot */
  makeSlot(id, slot) {
    const input = html("input", {
      type: "file",
      accept: "image/*",
      multiple: "",
      "aria-label": `Photo of face ${FACES[slot]}`,
    });
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      input.value = "";
      showMessage("");
      if (!files.length) return;
      this.readings = this.readings.then(() => runAndShowErrors(() => this.take(files, slot)));
    });
    return html("label", { id }, html("img", { alt: "" }), html("b", {}, FACES[slot]), input);
  }

  /**
   * Changes the set, shows its photos in their slots, and says how many there are.
   * @param {Partial<PhotoSet>} changes
   */
  change(changes) {
    const { photos, assumptions } = (this.set = { ...this.set, ...changes });
    keep(this.id, this.set);
    const count = photos.filter(Boolean).length;
    this.slots.forEach((slot, index) => {
      const [photo, image] = [photos[index], slot.children[0]];
      slot.classList.toggle("read", Boolean(photo));
      slot.title = photo?.name ?? "";
      if (photo) image.setAttribute("src", photo.src);
    });
    setText(this.note, count ? `${count} of 6 photos. ${assumptions}` : "");
    this.removeButton.hidden = !count;
  }

  /**
   * Reads the files that were chosen in a slot, and then the cube if there are six photos.
   * @param {File[]} files
   * @param {number} chosenSlot
   */
  async take(files, chosenSlot) {
    const named = files.length > 1 ? slotsByName(files) : [chosenSlot];
    if (!named && files.length !== FACES.length)
      throw new Error(`choose one photo for this face, or all six; you chose ${files.length}`);
    if (this.set.isDone || files.length === FACES.length) this.forget();
    if (!named) this.change({ isUnordered: true });
    const { generation } = this;
    const inOrder = named ? files : files.toSorted((a, b) => a.name.localeCompare(b.name));
    const failures = [];
    for (const [index, file] of inOrder.entries()) {
      const outcome = await readPhoto(file.name, shrinkToDataUrl(file)).catch((thrown) => thrown);
      if (generation !== this.generation) return;
      if (outcome instanceof Error) failures.push(outcome.message);
      const photo = outcome instanceof Error ? null : outcome;
      this.change({ photos: this.set.photos.with(named?.[index] ?? index, photo) });
    }
    if (failures.length) throw new Error(failures.join(". "));
    const { photos } = this.set;
    if (photos.every((photo) => photo !== null)) await this.readCube(photos);
  }

  /** @param {Photo[]} photos */
  async readCube(photos) {
    const { generation } = this;
    const rgb = (await inOneSize(photos)).flatMap((photo) => photo.rgb);
    const params = this.set.isUnordered ? { rgb, any_order: true } : { rgb };
    const [scan, refusal] = await callWithoutSession("read-cube", params).then(
      (result) => [result],
      (failure) => {
        if (failure instanceof ServiceError && failure.result) return [failure.result, failure];
        // Their slots mean nothing, so none may stay when each is chosen again for its face.
        if (this.set.isUnordered && failure instanceof ServiceError) this.forget();
        throw failure;
      },
    );
    const draft = await draftOfScan(scan, refusal);
    if (generation !== this.generation) return;
    this.change({
      photos: scan.photos?.map((/** @type {number} */ index) => photos[index]) ?? photos,
      isDone: !refusal,
      assumptions: refusal ? "" : describeAssumptions(scan),
    });
    this.onDraft(draft);
  }

  /** Removes every photo, also those that are still being read. */
  forget() {
    this.generation++;
    this.change(EMPTY_SET);
  }
}
