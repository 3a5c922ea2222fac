// Vectors and boxes in three dimensions. Axis 0 points to R, axis 1 to U, and axis 2 to F.

/** @typedef {number[]} Vector */
/** @typedef {number[]} Colour Red, green and blue. */
/** @typedef {{ colour: Colour, ink: string, letter?: string, pips?: number[][] }} Label */
/**
 * @typedef {object} Box
 * @property {Vector} centre
 * @property {Vector[]} half Its three half edges.
 * @property {Colour} colour
 * @property {(Label | undefined)[]} [labels] On its sides, in the order of SIDES.
 * @property {Vector} [cell] Which cubelet it is.
 */

/** For the sides U, R, F, D, L and B: the normal, and right and down as the net has them. */
export const SIDES = [
  [
    [0, 1, 0],
    [1, 0, 0],
    [0, 0, 1],
  ],
  [
    [1, 0, 0],
    [0, 0, -1],
    [0, -1, 0],
  ],
  [
    [0, 0, 1],
    [1, 0, 0],
    [0, -1, 0],
  ],
  [
    [0, -1, 0],
    [1, 0, 0],
    [0, 0, -1],
  ],
  [
    [-1, 0, 0],
    [0, 0, 1],
    [0, -1, 0],
  ],
  [
    [0, 0, -1],
    [-1, 0, 0],
    [0, -1, 0],
  ],
];

/**
 * Returns one + scale * other.
 * @param {Vector} one
 * @param {number} scale
 * @param {Vector} other
 */
export function addScaled(one, scale, other) {
  return one.map((value, i) => value + scale * other[i]);
}

/**
 * Returns the dot product.
 * @param {Vector} one
 * @param {Vector} other
 */
export function dot(one, other) {
  return one.reduce((sum, value, i) => sum + value * other[i], 0);
}

/**
 * Returns a vector rotated about an axis, by right-handed quarter turns.
 * @param {Vector} vector
 * @param {number} axis
 * @param {number} quarters
 */
export function rotate(vector, axis, quarters) {
  const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
  const [cosine, sine] = [Math.cos((quarters * Math.PI) / 2), Math.sin((quarters * Math.PI) / 2)];
  const result = [...vector];
  result[a] = cosine * vector[a] - sine * vector[b];
  result[b] = sine * vector[a] + cosine * vector[b];
  return result;
}

/**
 * Returns a box that is square to the axes. `halves` is half of its size along each.
 * @param {Vector} centre
 * @param {Vector} halves
 * @param {Colour} colour
 * @returns {Box}
 */
export function makeBox(centre, halves, colour) {
  return {
    centre,
    colour,
    half: halves.map((half, axis) => [0, 1, 2].map((i) => (i === axis ? half : 0))),
  };
}

/**
 * Returns a copy of a box, rotated about an axis through the origin by right-handed quarter turns.
 * @param {Box} box
 * @param {number} axis
 * @param {number} quarters
 * @returns {Box}
 */
export function rotateBox(box, axis, quarters) {
  const half = box.half.map((each) => rotate(each, axis, quarters));
  return { ...box, centre: rotate(box.centre, axis, quarters), half };
}
