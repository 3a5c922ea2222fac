// The shapes of a rig's arms. Each shape is a few boxes, as `fourfold show` draws them.
import { makeBox, rotateBox, SIDES } from "./geometry.js";
import { FACES } from "./puzzle.js";

/** @typedef {import("./geometry.js").Box} Box */
/** @typedef {{ shape: string, layers: number, wrist: number, slide: number, moving: string }} Arm */

/** @type {Record<string, number[]>} By the joint that is moving. */
const COLOURS = { "": [166, 176, 194], wrist: [250, 160, 50], slide: [70, 166, 246] };
const MOTOR = [88, 99, 122];

/**
 * Returns the boxes of the arm that has this letter, where its joints are.
 * @param {string} letter
 * @param {Arm} arm
 * @param {number} size Half of the cube's edge.
 */
export function armBoxes(letter, arm, size) {
  const [normal] = SIDES[FACES.indexOf(letter)];
  const axis = normal.findIndex(Boolean);
  const pinch = axis === 1 ? 2 : 1;
  const wrist = -normal[axis] * arm.wrist;
  const tips = size - 2 * arm.slide + 0.15 + 0.5 * Math.max(0, 1 - arm.slide);
  /** @type {Box[]} */
  const boxes = [];
  /**
   * Adds a box, rotated about the arm's axis. It has three spans, each from and to: outwards,
   * across the fork, and along the third axis. A long box is cut in two, since the renderer sorts
   * boxes by their centres.
   * @param {number[][]} spans
   * @param {number} quarters
   * @param {number[]} colour
   */
  function addBlock(spans, quarters, colour = COLOURS[arm.moving]) {
    const longest = spans.findIndex(([from, to]) => to - from > 2.4);
    if (longest >= 0) {
      const [from, to] = spans[longest];
      for (const half of [
        [from, (from + to) / 2],
        [(from + to) / 2, to],
      ])
        addBlock(
          spans.map((span, i) => (i === longest ? half : span)),
          quarters,
          colour,
        );
      return;
    }
    const byAxis = [0, 1, 2].map((i) => spans[i === axis ? 0 : i === pinch ? 1 : 2]);
    const centre = byAxis.map(
      ([from, to], i) => ((i === axis ? normal[axis] : 1) * (from + to)) / 2,
    );
    boxes.push(
      rotateBox(
        makeBox(
          centre,
          byAxis.map(([from, to]) => (to - from) / 2),
          colour,
        ),
        axis,
        quarters,
      ),
    );
  }
  /** @param {number} half */
  const centred = (half) => [-half, half];
  /** @param {number} from @param {number} to */
  function addShaftAndMotor(from, to) {
    addBlock([[from, to], centred(0.2), centred(0.2)], wrist, COLOURS[""]);
    addBlock([[to, to + 0.4 * size], centred(0.2 * size), centred(0.2 * size)], 0, MOTOR);
  }
  /** @param {number} from @param {number} to @param {number} quarters */
  function addRing(from, to, quarters) {
    for (let i = 0; i < 4; i++)
      addBlock([[from, to], [size + 0.1, size + 0.4], centred(size + 0.4)], quarters + i);
  }
  if (arm.shape === "dish") {
    addRing(size - 0.8, size + 0.3, wrist);
    addShaftAndMotor(size + 0.3, size + 2);
  } else if (arm.shape === "ring") {
    const lifted = tips + 0.6 * size * Math.max(0, 1 - arm.slide);
    addRing(lifted, lifted + 1.2, 0);
  } else if (arm.shape === "lever") {
    const height = size * (arm.slide - 1);
    addBlock([[size + 0.6, 2 * size], [height - 0.2, height + 0.2], centred(0.7)], 0);
    addBlock([[2 * size, 2.3 * size], [-size - 0.6, 0.4], centred(0.8)], 0, MOTOR);
  } else if (arm.shape === "shaft") {
    addBlock([[size, size + 0.5], centred(0.3), centred(0.6)], wrist);
    addShaftAndMotor(size + 0.5, 2 * size);
  } else {
    const root = tips + 2 * arm.layers + 0.2;
    for (const quarters of [wrist, wrist + 2]) {
      addBlock([[tips, root + 0.4], [size + 0.05, size + 0.38], centred(0.11 * size)], quarters);
      addBlock([[root, root + 0.4], [0, size + 0.05], centred(0.11 * size)], quarters);
    }
    addShaftAndMotor(root + 0.4, size + 2 * arm.layers + 1.6);
  }
  return boxes;
}
