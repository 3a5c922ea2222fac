// The simulator's 3D puzzle. It shows the simulation, and can move to its next state.
import { byId } from "../../dom.js";
import { watch } from "../../store.js";
import { addScaled, dot, rotate, SIDES } from "../../view/geometry.js";
import { isDomino, puzzleOf } from "../../view/puzzle.js";
import { Viewer } from "../../view/viewer.js";
import { simulation } from "./model.js";

const ANIMATED_KEYFRAMES_MAX = 24;

const viewer = new Viewer(byId("simulator-view"));
/** The state that the viewer shows, or will when it has played its keyframes. */
let shownState = "";

/** @param {string} state */
function layerCount(state) {
  return isDomino(state) ? 3 : parseInt(puzzleOf(state));
}

/** @param {string} state */
function stillOf(state) {
  return { state, ms: 0, axis: 0, layers: Array(layerCount(state)).fill([0, 0, 0, 0]) };
}

/**
 * Returns the move that takes a sticker along a drag: the turn about the axis that would move it on
 * the screen most nearly in the drag's direction.
 * @param {import("../../view/renderer.js").Hit} hit
 * @param {number[]} drag
 */
function moveOfDrag({ cell, side, project }, drag) {
  const [normal] = SIDES[side];
  const size = layerCount(shownState);
  const alignments = [0, 1, 2].map((axis) => {
    const direction = addScaled(
      project(addScaled(cell, 0.1, rotate(normal, axis, 1))),
      -1,
      project(cell),
    );
    return normal[axis] ? 0 : dot(direction, drag) / Math.hypot(...direction);
  });
  const axis = alignments.findIndex(
    (alignment) => Math.abs(alignment) === Math.max(...alignments.map(Math.abs)),
  );
  const isNegativeSide = cell[axis] < 0;
  const depth = (size + 1 - Math.abs(cell[axis])) / 2;
  const face = (isNegativeSide ? "LDB" : "RUF")[axis];
  const isRightHanded = alignments[axis] > 0;
  const isClockwise = isRightHanded === isNegativeSide;
  return `${depth > 1 ? depth : ""}${face}${isClockwise ? "" : "'"}`;
}

/**
 * Plays the keyframes of moves that lead to a state. Call it just before the simulation gets that
 * state.
 * @param {import("../../store.js").Message[]} keyframes
 * @param {string} state
 */
export function animate(keyframes, state) {
  if (keyframes.length > ANIMATED_KEYFRAMES_MAX) return;
  shownState = state;
  viewer.play(...keyframes, stillOf(state)); // a drag needs the cubelets in their new places
}

function draw() {
  const { state } = simulation().draft;
  if (state === shownState) return;
  shownState = state;
  viewer.showStill(stillOf(state));
}

/**
 * Makes the puzzle follow the simulation. Call it once.
 * @param {(move: string) => unknown} onMove Gets the move that a drag asks for.
 */
export function setUpStage(onMove) {
  viewer.onStickerDrag = (hit, drag) => onMove(moveOfDrag(hit, drag));
  watch(["simulations"], draw);
}
