// The Simulator screen: a puzzle to play with.
//
// The service makes every move, and says whether a state can exist.
import { callWithoutSession } from "../connection.js";
import { byId, fieldById, onActivate, runAndShowErrors, setText } from "../dom.js";
import { capitalise, errorMessage } from "../format.js";
import { state as page, watch } from "../store.js";
import { addScaled, dot, rotate, SIDES } from "../view/geometry.js";
import { Net } from "../view/net.js";
import { isDomino } from "../view/puzzle.js";
import { Viewer } from "../view/viewer.js";
import { PhotoPanel } from "./photos.js";
import { SolutionPlayer } from "./solution.js";

/** @typedef {import("../store.js").Message} Message */

const ANIMATED_KEYFRAMES_MAX = 24;
const HINT = "Drag a sticker to turn its layer, and the background to look round.";

const viewer = new Viewer(byId("simulator-view"));
const net = new Net(byId("paint-net"), () => enqueue(() => applyPainting()));
const player = new SolutionPlayer(viewer, (next) => showState(next));
let state = "";
let queue = Promise.resolve();

/**
 * Runs a change after those before it, so that each starts from the state that the last left.
 * @param {() => unknown} change
 */
function enqueue(change) {
  queue = queue.then(() => runAndShowErrors(change));
}

function puzzle() {
  return fieldById("puzzle").value;
}

/** @param {string} text @param {boolean} isBad */
function showNote(text, isBad = false) {
  setText(byId("simulator-note"), capitalise(text));
  byId("simulator-note").className = isBad ? "reason" : "hint";
}

/** @param {string} next @param {number[]} doubtful */
function showState(next, doubtful = []) {
  state = fieldById("state").value = next;
  byId("paint-net").hidden = byId("photo-card").hidden = isDomino(next);
  if (!isDomino(next)) net.show(next, doubtful, true);
}

/**
 * Has the service make `params.moves` on `params.state`, and shows the result. The defaults are no
 * moves, and a solved puzzle.
 * @param {Message} params
 * @param {number[]} doubtful
 */
async function applyMoves(params, doubtful = []) {
  const { keyframes, solved } = await callWithoutSession("steps", {
    puzzle: puzzle(),
    moves: "",
    ...params,
  });
  const last = keyframes[keyframes.length - 1];
  player.close();
  if (keyframes.length > 1 && keyframes.length <= ANIMATED_KEYFRAMES_MAX) viewer.play(...keyframes);
  else viewer.showStill(last);
  showState(last.state, doubtful);
  showNote(solved ? `Solved. ${HINT}` : HINT);
}

/** Shows the state that the user has painted, and whether it can be solved. */
async function applyPainting() {
  state = fieldById("state").value = net.state;
  player.close();
  const { layers } = viewer.queue[0];
  viewer.showStill({ state, axis: 0, layers: layers.map(() => [0, 0, 0, 0]) });
  await callWithoutSession("steps", { state, moves: "" }).then(
    () => showNote("This cube can be solved."),
    (failure) => showNote(errorMessage(failure), true),
  );
}

/**
 * Returns the move that takes a sticker along a drag: the turn about the axis that would move it on
 * the screen most nearly in the drag's direction.
 * @param {import("../view/renderer.js").Hit} hit
 * @param {number[]} drag
 */
function moveOfDrag({ cell, side, project }, drag) {
  const [normal] = SIDES[side];
  const size = isDomino(state) ? 3 : parseInt(puzzle());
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

async function solve() {
  showNote("Solving…");
  const method = puzzle() === "4x4x4" ? "explain" : "solve";
  try {
    const { solution, length, phases, shortest } = await callWithoutSession(method, { state });
    const { keyframes } = await callWithoutSession("steps", { state, moves: solution });
    const asOnePhase = [
      {
        goal: shortest ? "No solution is shorter" : "The shortest that was found",
        moves: solution,
      },
    ];
    player.open(
      `${length} ${length === 1 ? "move" : "moves"}${phases ? ", by Tsai's phases" : ""}`,
      phases ?? asOnePhase,
      keyframes,
    );
    showNote(HINT);
  } catch (failure) {
    showNote(errorMessage(failure), true);
  }
}

/** Wires up the Simulator screen. Call it once. */
export function setUpSimulator() {
  viewer.onStickerDrag = (hit, drag) =>
    enqueue(() => applyMoves({ state, moves: moveOfDrag(hit, drag) }));
  const photos = new PhotoPanel(byId("photos"), puzzle, (scan) =>
    enqueue(() => applyMoves({ state: scan.state }, scan.doubtful)),
  );
  byId("puzzle").addEventListener("change", () => {
    photos.forget();
    enqueue(() => applyMoves({}));
  });
  onActivate(byId("reset"), () => enqueue(() => applyMoves({})));
  onActivate(byId("scramble"), () =>
    enqueue(async () => {
      showNote("Scrambling…");
      await applyMoves({
        state: (await callWithoutSession("scramble", { puzzle: puzzle(), time: 0 })).state,
      });
    }),
  );
  onActivate(byId("solve"), () => enqueue(solve));
  onActivate(byId("simulator-form"), () =>
    enqueue(() => applyMoves({ state, moves: fieldById("simulator-moves").value })),
  );
  onActivate(byId("state-form"), () =>
    enqueue(() => applyMoves({ state: fieldById("state").value })),
  );
  watch(["isConnected"], () => page.isConnected && !state && enqueue(() => applyMoves({})));
}
