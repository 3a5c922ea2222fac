// The Simulator screen: a puzzle to play with, to solve, and to send to the robot.
//
// The service makes every move, and says whether a state can exist.
import { callWithoutSession } from "../../connection.js";
import { certainDraft, isCertain, readTypedState, requireCertain } from "../../cube/draft.js";
import { DraftEditor } from "../../cube/editor.js";
import { PhotoPanel } from "../../cube/photos.js";
import { byId, fieldById, onActivate, runAndShowErrors, setText } from "../../dom.js";
import { state, watch } from "../../store.js";
import { isDomino, puzzleOf } from "../../view/puzzle.js";
import { alter, begin, canUndo, change, restore, simulation, undo } from "./model.js";
import { setUpPlayer } from "./player.js";
import { setUpSending } from "./sending.js";
import { findSolution } from "./solutions.js";
import { animate, setUpStage } from "./stage.js";

/** @typedef {import("../../cube/draft.js").Draft} Draft */
/** @typedef {import("../../store.js").Message} Message */

const HINT = "Drag a sticker to turn its layer, and the background to look round.";

const editor = new DraftEditor(byId("paint-net"), alter);
const photos = new PhotoPanel(byId("photos"), (draft) => beginChecking(draft));
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Runs a task after those before it, so that each starts from the state that the last left.
 * Meanwhile the note says what is being done, if `doing` is given.
 * @param {() => unknown} task
 * @param {string} [doing]
 */
function enqueue(task, doing) {
  const done = queue.then(() => {
    if (doing) setText(byId("simulator-note"), doing);
    return task();
  });
  queue = done.catch(() => {}).then(drawNote);
  return done;
}

/**
 * Begins with a typed or a photographed cube, and brings its net into sight if that needs a look.
 * @param {Draft} draft
 */
function beginChecking(draft) {
  begin(draft);
  if (!isCertain(draft)) byId("paint-net").scrollIntoView({ block: "nearest" });
}

/**
 * Begins with a puzzle that the photos do not show.
 * @param {string} start
 * @param {string} [moves] Those that made it.
 */
function beginWith(start, moves) {
  photos.forget();
  begin(certainDraft(start), moves);
}

/** @param {string} puzzle */
async function reset(puzzle) {
  beginWith((await callWithoutSession("steps", { puzzle, moves: "" })).keyframes[0].state);
}

async function scramble() {
  const puzzle = puzzleOf(simulation().draft.state);
  const result = await callWithoutSession("scramble", { puzzle, time: 0 });
  beginWith(result.state, result.scramble);
}

/** @param {string} moves @param {Message} options */
async function turn(moves, options = {}) {
  const { draft } = simulation();
  requireCertain(draft);
  const params = { ...options, state: draft.state, moves };
  const { keyframes } = await callWithoutSession("steps", params);
  const end = keyframes.pop().state;
  animate(keyframes, end);
  alter(certainDraft(end));
}

/** @param {string} text @param {Message} options */
async function setState(text, options) {
  // The text of a guess is no surer than the guess.
  if (text === simulation().draft.state && !options.order) return;
  await readTypedState(text, options, (draft) => {
    photos.forget();
    beginChecking(draft);
  });
}

async function solve() {
  const { draft } = simulation();
  if (!isCertain(draft)) byId("paint-net").scrollIntoView({ block: "nearest" });
  requireCertain(draft);
  const tutor = isDomino(draft.state) ? Number(fieldById("tutor").value) : 0;
  const solution = await findSolution(draft.state, tutor);
  change({ draft, solution, movesDone: 0 });
  byId("solution-controls").scrollIntoView({ block: "nearest" });
}

function drawNote() {
  const { draft } = simulation();
  const warning = draft.fault ? "This cube is impossible." : "This cube is only a guess.";
  setText(byId("simulator-note"), isCertain(draft) ? HINT : `${warning} See its net.`);
  byId("simulator-note").className = isCertain(draft) ? "hint" : "reason";
}

function draw() {
  const { draft, scramble: moves } = simulation();
  if (!draft.state) return;
  const isCube = !isDomino(draft.state);
  fieldById("puzzle").value = puzzleOf(draft.state);
  fieldById("state").value = draft.state;
  byId("paint-net").hidden = byId("photo-card").hidden = !isCube;
  byId("tutor").hidden = isCube;
  byId("undo").ariaDisabled = `${!canUndo()}`;
  setText(byId("scramble-moves"), moves);
  byId("scramble-row").hidden = !moves;
  if (isCube) editor.show(draft);
  drawNote();
}

function beginIfEmpty() {
  if (!state.isConnected) return;
  runAndShowErrors(() => enqueue(() => simulation().draft.state || reset("4x4x4")));
}

/** Wires up the Simulator screen. Call it once. */
export function setUpSimulator() {
  restore();
  setUpStage((move) => runAndShowErrors(() => enqueue(() => turn(move))));
  setUpPlayer();
  setUpSending(beginWith);
  byId("puzzle").addEventListener("change", () => {
    const puzzle = fieldById("puzzle").value;
    runAndShowErrors(() => enqueue(() => reset(puzzle).finally(draw)));
  });
  onActivate(byId("reset"), () => enqueue(() => reset(puzzleOf(simulation().draft.state))));
  onActivate(byId("scramble"), () => enqueue(scramble, "Scrambling…"));
  onActivate(byId("undo"), () => enqueue(undo));
  onActivate(byId("solve"), () => enqueue(solve, "Solving…"));
  onActivate(byId("simulator-form"), (options) => {
    const moves = fieldById("simulator-moves").value;
    return enqueue(() => turn(moves, options));
  });
  onActivate(byId("state-form"), (options) => {
    const text = fieldById("state").value;
    return enqueue(() => setState(text, options));
  });
  watch(["simulations"], draw);
  watch(["isConnected"], beginIfEmpty);
}
