// A cube's net: its six faces, unfolded, with stickers that can be painted.
import { html } from "../dom.js";
import { FACES, placeName, STICKERS } from "./puzzle.js";
import { cssColour } from "./renderer.js";

const FACE_NAMES = ["Up", "Right", "Front", "Down", "Left", "Back"];

/** @param {HTMLElement} element @param {string} colour Its letter in a state. */
function paint(element, colour) {
  element.textContent = STICKERS[colour].letter ?? "";
  element.style.background = cssColour(STICKERS[colour].colour);
  element.style.color = STICKERS[colour].ink;
}

/** A net in a container. */
export class Net {
  /** @type {string[]} */
  colours = [];
  /** @type {HTMLElement[]} */
  stickers = [];
  /** The colour that a tap paints. With none, a tap gives a sticker the next colour. */
  brush = "";
  isEditable = false;

  /**
   * Makes an empty net. `onPaint` is called whenever the user changes a sticker.
   * @param {HTMLElement} container
   * @param {(sticker: number, colour: string) => void} onPaint
   */
  constructor(container, onPaint = () => {}) {
    this.container = container;
    this.onPaint = onPaint;
  }

  /** Returns the state that is shown, with the user's changes. */
  get state() {
    return this.colours.join("");
  }

  /**
   * Shows a state, and marks the stickers whose indexes are in `doubtful` or in `faulty`.
   * @param {string} state
   * @param {number[]} doubtful
   * @param {boolean} isEditable
   * @param {number[]} faulty
   */
  show(state, doubtful = [], isEditable = false, faulty = []) {
    // The elements stay if they can, and with them the keyboard's focus.
    if (state.length !== this.stickers.length || isEditable !== this.isEditable)
      this.build(state.length / FACES.length, isEditable);
    this.colours = [...state];
    this.stickers.forEach((sticker, index) => {
      sticker.classList.toggle("doubtful", doubtful.includes(index));
      sticker.classList.toggle("faulty", faulty.includes(index));
      this.redrawSticker(index);
    });
  }

  /**
   * Makes the elements of a net.
   * @param {number} stickersPerFace
   * @param {boolean} isEditable
   */
  build(stickersPerFace, isEditable) {
    const net = html("div", { class: isEditable ? "net editable" : "net" });
    net.style.setProperty("--size", `${Math.sqrt(stickersPerFace)}`);
    this.isEditable = isEditable;
    this.stickers = Array.from({ length: FACES.length * stickersPerFace }, (_, index) =>
      isEditable
        ? this.makeEditableSticker(index, stickersPerFace)
        : html("span", { class: "sticker", role: "img" }),
    );
    FACE_NAMES.forEach((name, face) => {
      const faceStickers = this.stickers.slice(
        face * stickersPerFace,
        (face + 1) * stickersPerFace,
      );
      net.appendChild(
        html("div", { class: "face", role: "group", "aria-label": name }, ...faceStickers),
      ).style.gridArea = FACES[face];
    });
    this.container.replaceChildren(...(isEditable ? [this.makePalette(), net] : [net]));
  }

  /**
   * Gives a sticker's element its present colour and label.
   * @param {number} index
   */
  redrawSticker(index) {
    const sticker = this.stickers[index];
    const place = placeName(this.state, index);
    const isFaulty = sticker.classList.contains("faulty");
    const doubt = sticker.classList.contains("doubtful") ? ", in doubt" : "";
    paint(sticker, this.colours[index]);
    sticker.dataset.place = place;
    sticker.title = `${place}: ${STICKERS[this.colours[index]].name}`;
    sticker.ariaLabel = `${sticker.title}${isFaulty ? ", at fault" : doubt}`;
  }

  /**
   * Paints a sticker, which is then no longer in doubt.
   * @param {number} index
   * @param {string} colour
   */
  setColour(index, colour) {
    this.colours[index] = colour;
    this.stickers[index].classList.remove("doubtful");
    this.redrawSticker(index);
    this.onPaint(index, colour);
  }

  /**
   * Returns a sticker's button. The whole net is one stop of the Tab key: arrow keys move within
   * it, and a colour's letter paints.
   * @param {number} index
   * @param {number} stickersPerFace
   */
  makeEditableSticker(index, stickersPerFace) {
    const sticker = html("button", { class: "sticker", tabindex: index ? -1 : 0 });
    /** @type {Record<string, number>} */
    const arrows = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -Math.sqrt(stickersPerFace),
      ArrowDown: Math.sqrt(stickersPerFace),
    };
    sticker.addEventListener("click", () =>
      this.setColour(
        index,
        this.brush || FACES[(FACES.indexOf(this.colours[index]) + 1) % FACES.length],
      ),
    );
    sticker.addEventListener("keydown", (event) => {
      const typed = [...FACES].find((face) => STICKERS[face].letter === event.key.toUpperCase());
      if (event.ctrlKey || event.metaKey || !(typed || arrows[event.key])) return;
      event.preventDefault();
      if (typed) this.setColour(index, typed);
      this.stickers[index + (arrows[event.key] ?? 1)]?.focus();
    });
    sticker.addEventListener("focus", () => {
      for (const other of this.stickers) other.tabIndex = other === sticker ? 0 : -1;
    });
    return sticker;
  }

  /** Returns the row of buttons that choose the brush. */
  makePalette() {
    const swatches = [...FACES].map((colour) => {
      const swatch = html("button", {
        class: "sticker",
        "aria-label": `Paint ${STICKERS[colour].name}`,
        "aria-pressed": `${this.brush === colour}`,
      });
      paint(swatch, colour);
      swatch.textContent = STICKERS[colour].name;
      swatch.addEventListener("click", () => {
        this.brush = this.brush === colour ? "" : colour;
        swatches.forEach((each, i) => (each.ariaPressed = `${this.brush === FACES[i]}`));
      });
      return swatch;
    });
    return html("div", { class: "row palette" }, ...swatches);
  }
}
