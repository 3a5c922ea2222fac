// A small 3D renderer: boxes in perspective on a 2D canvas.
//
// It uses the painter's algorithm: the farthest box is drawn first, and nearer ones cover it.
import { addScaled, dot, rotate, SIDES } from "./geometry.js";

/** @typedef {import("./geometry.js").Box} Box */
/** @typedef {import("./geometry.js").Colour} Colour */
/** @typedef {import("./geometry.js").Label} Label */
/** @typedef {import("./geometry.js").Vector} Vector */
/** @typedef {{ yaw: number, pitch: number, radius: number }} Eye */
/**
 * @typedef {object} Hit A cubelet's side as it was drawn, for finding what the pointer is on.
 * @property {Vector} cell
 * @property {number} side
 * @property {Path2D} outline
 * @property {(at: Vector) => Vector} project Returns the pixel of a point.
 */

const DISTANCE = 4.5; // of the eye, in radii of the scene

/**
 * Returns a colour as CSS, with its brightness multiplied by `light`.
 * @param {Colour} colour
 * @param {number} light
 */
export function cssColour(colour, light = 1) {
  return `rgb(${colour.map((level) => Math.round(level * light)).join(" ")})`;
}

/**
 * Returns the outline of four corners, rounded off.
 * @param {Vector[]} corners
 * @param {number} rounding As a share of a side.
 */
function roundedOutline(corners, rounding) {
  const path = new Path2D();
  corners.forEach((corner, i) => {
    const [from, to] = [3, 1].map((by) =>
      addScaled(corner, rounding, addScaled(corners[(i + by) % 4], -1, corner)),
    );
    path.lineTo(from[0], from[1]);
    path.quadraticCurveTo(corner[0], corner[1], to[0], to[1]);
  });
  path.closePath();
  return path;
}

/**
 * Draws a label's letter or pips on a side.
 * @param {CanvasRenderingContext2D} context
 * @param {Label} label
 * @param {(right: number, down: number) => Vector} at A place on the side, in pixels.
 */
function drawLabelMarks(context, label, at) {
  const [middle, right, down] = [at(0, 0), at(1, 0), at(0, 1)];
  const [across, along] = [addScaled(right, -1, middle), addScaled(down, -1, middle)];
  context.setTransform(
    across[0] / 20,
    across[1] / 20,
    along[0] / 20,
    along[1] / 20,
    middle[0],
    middle[1],
  );
  context.fillStyle = label.ink;
  if (label.letter && document.body.classList.contains("letters"))
    context.fillText(label.letter, 0, 1);
  for (const [x, y] of label.pips ?? []) {
    context.beginPath();
    context.arc(10 * x, 10 * y, 3.6, 0, 2 * Math.PI);
    context.fill();
  }
  context.resetTransform();
}

/**
 * Clears the canvas, and draws the boxes as the eye sees them.
 * @param {CanvasRenderingContext2D} context
 * @param {Box[]} boxes
 * @param {Eye} eye
 * @returns {Hit[]} The cubelets' sides that were drawn, the nearest last.
 */
export function drawBoxes(context, boxes, eye) {
  const { width, height } = context.canvas;
  const eyeDistance = DISTANCE * eye.radius;
  const focal = (Math.min(width, height) / 2) * DISTANCE;
  /** @param {Vector} at */
  const toEyeSpace = (at) => rotate(rotate(at, 1, -eye.yaw), 0, eye.pitch);
  /** @param {Vector} at */
  const toPixel = (at) => [
    width / 2 + (focal * at[0]) / (eyeDistance - at[2]),
    height / 2 - (focal * at[1]) / (eyeDistance - at[2]),
  ];
  const placed = boxes.map((box) => {
    const centre = toEyeSpace(box.centre);
    return {
      box,
      centre,
      half: box.half.map(toEyeSpace),
      distance: Math.hypot(...addScaled(centre, -eyeDistance, [0, 0, 1])),
    };
  });
  /** @type {Hit[]} */
  const hits = [];
  context.clearRect(0, 0, width, height);
  Object.assign(context, {
    font: "700 19px system-ui, sans-serif",
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
  });
  for (const { box, centre, half } of placed.sort((one, other) => other.distance - one.distance)) {
    SIDES.forEach((axes, side) => {
      const [normal, right, down] = axes.map((axis) =>
        [0, 1, 2].map((i) =>
          dot(
            axis,
            half.map((each) => each[i]),
          ),
        ),
      );
      const middle = addScaled(centre, 1, normal);
      if (dot(normal, addScaled(middle, -eyeDistance, [0, 0, 1])) >= 0) return;
      /** @param {number} x @param {number} y */
      const at = (x, y) => toPixel(addScaled(addScaled(middle, x, right), y, down));
      /** @param {number} to */
      const corners = (to) => [at(-to, -to), at(to, -to), at(to, to), at(-to, to)];
      const light = 0.8 + (0.24 * dot(normal, [-0.25, 0.6, 0.75])) / Math.hypot(...normal);
      const outline = roundedOutline(corners(1), 0);
      const label = box.labels?.[side];
      context.fillStyle = context.strokeStyle = cssColour(box.colour, light);
      context.fill(outline);
      context.stroke(outline);
      if (!label) return;
      context.fillStyle = cssColour(label.colour, light);
      context.fill(roundedOutline(corners(label.pips ? 0.95 : 0.86), 0.18));
      drawLabelMarks(context, label, at);
      if (box.cell)
        hits.push({
          cell: box.cell,
          side,
          outline,
          project: (where) => toPixel(toEyeSpace(where)),
        });
    });
  }
  return hits;
}
