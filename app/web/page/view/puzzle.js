// The shapes and colours of a puzzle: one box for each cubelet. A layer is two units thick.
import { addScaled, makeBox, rotate, SIDES } from "./geometry.js";

/** @typedef {import("./geometry.js").Box} Box */
/** @typedef {import("./geometry.js").Label} Label */

/** The faces, in the order that a state has them. */
export const FACES = "URFDLB";
/** @type {Record<string, Label & { name: string }>} Each colour, by its letter in a state. */
export const STICKERS = {
  U: { name: "white", letter: "W", colour: [246, 246, 246], ink: "#111" },
  R: { name: "red", letter: "R", colour: [208, 30, 42], ink: "#fff" },
  F: { name: "green", letter: "G", colour: [30, 184, 92], ink: "#111" },
  D: { name: "yellow", letter: "Y", colour: [252, 222, 40], ink: "#111" },
  L: { name: "orange", letter: "O", colour: [255, 134, 28], ink: "#111" },
  B: { name: "blue", letter: "B", colour: [34, 96, 226], ink: "#fff" },
  "?": { name: "unknown", letter: "", colour: [120, 128, 144], ink: "#fff" },
};
const PLASTIC = [12, 13, 17];
const LIGHT_PIECE = { colour: [238, 234, 222], ink: "#111" };
const DARK_PIECE = { colour: [58, 60, 70], ink: "#f4f1e8" };
/**
 * For each number, where its pips are in a grid of nine, counted row by row. Each pattern is its
 * own mirror image, so a half turn leaves it as it was.
 */
const PIPS = ["", "4", "17", "048", "0268", "02468", "023568", "0234568", "01235678", "012345678"];

/**
 * Returns whether a state is a Domino's.
 * @param {string | null} state
 */
export function isDomino(state) {
  return Boolean(state?.includes(" "));
}

/**
 * Returns the name of a state's puzzle, as the service takes it.
 * @param {string} state
 */
export function puzzleOf(state) {
  const size = Math.sqrt(state.length / FACES.length);
  return isDomino(state) ? "domino" : `${size}x${size}x${size}`;
}

/**
 * Returns the name of a sticker's place on a cube, such as D5.
 * @param {string} state
 * @param {number} sticker
 */
export function placeName(state, sticker) {
  const perFace = state.length / FACES.length;
  return `${FACES[Math.floor(sticker / perFace)]}${(sticker % perFace) + 1}`;
}

/** @param {number[]} cell @param {number[]} centre @param {Box["labels"]} labels @returns {Box} */
function cubelet(cell, centre, labels) {
  return { ...makeBox(centre, [1, 1, 1], PLASTIC), cell, labels };
}

/**
 * Returns a Domino's cubelets. A state gives its bottom as that reads when it is turned over
 * sideways.
 * @param {string} state
 */
function dominoBoxes(state) {
  return state.split(" ").map((piece, place) => {
    const up = place < 9 ? 1 : -1;
    const [x, z] = [up * 2 * ((place % 3) - 1), 2 * ((Math.floor(place / 3) % 3) - 1)];
    const colours = piece[0] === "U" ? LIGHT_PIECE : DARK_PIECE;
    const isAcross = x && z ? up * x * z < 0 : x !== 0;
    const pips = [...PIPS[Number(piece[1])]].map((pip) =>
      rotate([(Number(pip) % 3) - 1, Math.floor(Number(pip) / 3) - 1, 0], 2, Number(isAcross)),
    );
    const labels = SIDES.map(([normal]) => {
      const reach = normal[0] * x + normal[2] * z;
      return normal[1] === up
        ? { ...colours, pips }
        : reach === 2
          ? { ...colours, pips: [] }
          : undefined;
    });
    return cubelet([x, 2 * up, z], [x, up, z], labels);
  });
}

/**
 * Returns the cubelets of a state. A null state, which is not known, gives a grey cube.
 * @param {string | null} state
 * @param {number} size
 */
export function puzzleBoxes(state, size) {
  if (state && isDomino(state)) return dominoBoxes(state);
  /** @type {Map<string, Box>} */
  const boxes = new Map();
  for (let sticker = 0; sticker < 6 * size * size; sticker++) {
    const side = Math.floor(sticker / (size * size));
    const [normal, right, down] = SIDES[side];
    const [column, row] = [sticker % size, Math.floor(sticker / size) % size];
    const cell = addScaled(
      addScaled(addScaled([0, 0, 0], size - 1, normal), 2 * column - size + 1, right),
      2 * row - size + 1,
      down,
    );
    const piece = boxes.get(`${cell}`) ?? cubelet(cell, cell, []);
    if (piece.labels) piece.labels[side] = STICKERS[state?.[sticker] ?? "?"];
    boxes.set(`${cell}`, piece);
  }
  return [...boxes.values()];
}
