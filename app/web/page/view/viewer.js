// The 3D view of a puzzle or a robot. It plays the service's keyframes, and the user can turn it by
// dragging or with the arrow keys.
import { on } from "../events.js";
import { armBoxes } from "./arms.js";
import { rotateBox } from "./geometry.js";
import { isDomino, puzzleBoxes } from "./puzzle.js";
import { drawBoxes } from "./renderer.js";

/** @typedef {import("../store.js").Message} Keyframe */
/** @typedef {import("./renderer.js").Hit} Hit */

const QUEUE_MAX = 28; // keyframes; a driver never holds so many, so the view must be lagging
const DRAG_MIN_PIXELS = 14;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

/**
 * Returns a track's value at a time, eased in and out. A track is [from, to, start, duration].
 * @param {number[]} track
 * @param {number} ms
 */
function valueAt([from, to, startMs, durationMs], ms) {
  const share = durationMs ? Math.min(1, Math.max(0, (ms - startMs) / durationMs)) : 1;
  return from + (to - from) * share * share * (3 - 2 * share);
}

/** @param {number[]} track @param {number} ms */
function isMoving([from, to, startMs, durationMs], ms) {
  return from !== to && ms >= startMs && ms < startMs + durationMs;
}

/**
 * Returns the boxes of the puzzle and the arms, at a time within a keyframe.
 * @param {Keyframe} keyframe
 * @param {number} ms
 */
function boxesAt(keyframe, ms) {
  const { axis, layers, state, arms = {} } = keyframe;
  const size = layers.length;
  const isTipped = arms.D?.shape === "dish" && axis !== 1;
  const tilt = isTipped ? (Math.abs(valueAt(layers[0], ms) % 1) * Math.PI) / 2 : 0;
  const boxes = puzzleBoxes(state, size).map((cubelet) => {
    const layer = ((cubelet.cell?.[axis] ?? 0) + size - 1) / 2;
    const moved = rotateBox(cubelet, axis, valueAt(layers[layer], ms));
    // A cube that is tipped rises, since it rolls over its edge.
    moved.centre[1] += size * (Math.cos(tilt) + Math.sin(tilt) - 1);
    return moved;
  });
  for (const [letter, { shape, layers: reach, wrist, slide }] of Object.entries(arms)) {
    const moving = isMoving(wrist, ms) ? "wrist" : isMoving(slide, ms) ? "slide" : "";
    const arm = {
      shape,
      layers: reach,
      wrist: valueAt(wrist, ms),
      slide: valueAt(slide, ms),
      moving,
    };
    boxes.push(...armBoxes(letter, arm, size));
  }
  return boxes;
}

/**
 * Returns the radius round the origin that must be in view.
 * @param {Keyframe} keyframe
 */
function radiusOf({ arms, layers, state }) {
  if (!arms) return layers.length * (isDomino(state) ? 1.7 : 1.9);
  return layers.length * (arms.U || arms.D ? 3.2 : 2.4);
}

/** A canvas that plays keyframes. */
export class Viewer {
  /** @type {Keyframe[]} The first is the one that is shown. */
  queue = [];
  /** @type {Hit[]} */
  hits = [];
  /** @type {((hit: Hit, by: number[]) => void) | null} Gets a drag that began on a sticker. */
  onStickerDrag = null;
  /** @type {number | null} The time in the first keyframe, if that is shown still. */
  stillMs = null;
  beganMs = 0;
  isDrawRequested = false;
  eye = { yaw: 0.38, pitch: 0.32, radius: 1 };

  /**
   * Takes over a canvas element.
   * @param {HTMLElement} element
   */
  constructor(element) {
    this.canvas = /** @type {HTMLCanvasElement} */ (element);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    new ResizeObserver(() => this.requestDraw()).observe(element);
    on("preferences", () => this.requestDraw());
    element.addEventListener("pointerdown", (event) => this.startDrag(event));
    element.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.orbit(ARROWS[event.key]);
    });
  }

  /**
   * Drops the queue, and shows one time of a keyframe: by default its end.
   * @param {Keyframe} keyframe
   * @param {number} ms
   */
  showStill(keyframe, ms = Infinity) {
    this.queue = [keyframe];
    this.stillMs = ms;
    this.requestDraw();
  }

  /**
   * Plays keyframes, after any that are still playing.
   * @param {Keyframe[]} keyframes
   */
  play(...keyframes) {
    this.dropFinished();
    const [first] = this.queue;
    if (!first || this.stillMs !== null || performance.now() - this.beganMs >= first.ms) {
      this.queue = [];
      this.beganMs = performance.now();
    }
    this.stillMs = null;
    this.queue.push(...keyframes);
    this.requestDraw();
  }

  /**
   * Shows the robot from now on. A keyframe that takes no time is how the robot really stands, so
   * it is shown at once.
   */
  followRobot() {
    on("motion", (keyframe) => {
      if (!keyframe.layers) return;
      if (!keyframe.ms || this.queue.length > QUEUE_MAX) this.queue = [];
      if (keyframe.ms) this.play(keyframe);
      else this.showStill(keyframe);
    });
  }

  /** Drops the keyframes whose time is over, but for the last. */
  dropFinished() {
    while (this.queue.length > 1 && performance.now() - this.beganMs >= this.queue[0].ms)
      this.beganMs += this.queue.shift()?.ms;
  }

  /** Has the canvas drawn in the next animation frame, if it is visible. */
  requestDraw() {
    if (!this.isDrawRequested && this.canvas.clientWidth) {
      this.isDrawRequested = true;
      requestAnimationFrame(() => this.draw());
    }
  }

  /** Draws the canvas now, and asks for another frame while anything moves. */
  draw() {
    this.isDrawRequested = false;
    this.dropFinished();
    const [keyframe] = this.queue;
    const { canvas } = this;
    if (!keyframe) return;
    const ms = this.stillMs ?? performance.now() - this.beganMs;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.eye.radius = radiusOf(keyframe);
    this.hits = drawBoxes(this.context, boxesAt(keyframe, ms), this.eye);
    if (this.stillMs === null && (ms < keyframe.ms || this.queue.length > 1)) this.requestDraw();
  }

  /**
   * Turns the view round the scene, as a drag by so many pixels does.
   * @param {number[]} offset
   */
  orbit([x, y]) {
    this.eye.yaw -= x / 160;
    this.eye.pitch = Math.max(-1, Math.min(1, this.eye.pitch + y / 160));
    this.requestDraw();
  }

  /**
   * Follows a drag. One that begins on a sticker goes to onStickerDrag, if that is set. Any other
   * turns the view.
   * @param {PointerEvent} start
   */
  startDrag(start) {
    const [x, y] = [start.offsetX * devicePixelRatio, start.offsetY * devicePixelRatio];
    const hit =
      this.onStickerDrag &&
      this.hits.findLast((each) => this.context.isPointInPath(each.outline, x, y));
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    let last = start;
    this.canvas.setPointerCapture(start.pointerId);
    this.canvas.addEventListener("lostpointercapture", () => dragging.abort(), options);
    this.canvas.addEventListener(
      "pointermove",
      (event) => {
        const offset = [event.clientX - last.clientX, event.clientY - last.clientY];
        if (!hit) {
          last = event;
          this.orbit(offset);
        } else if (Math.hypot(...offset) > DRAG_MIN_PIXELS) {
          dragging.abort();
          this.onStickerDrag?.(hit, offset);
        }
      },
      options,
    );
  }
}
