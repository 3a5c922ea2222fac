// The Simulator screen's panel that offers patterns, and has the robot make the cube that is shown.
import { callWithoutSession } from "../../connection.js";
import { requireCertain } from "../../cube/draft.js";
import { button, byId, onActivate, runAndShowErrors, setText } from "../../dom.js";
import { capitalise } from "../../format.js";
import { runCommand } from "../../robot.js";
import { Latest, state, watch } from "../../store.js";
import { isDomino, puzzleOf } from "../../view/puzzle.js";
import { simulation } from "./model.js";

/** @typedef {import("../../store.js").Message} Message */
/** @typedef {(state: string, moves: string) => void} OnPattern */

const latest = new Latest();

/** @param {OnPattern} onPattern */
async function listPatterns(onPattern) {
  const shown = simulation().draft.state;
  const list = byId("patterns");
  byId("robot-card").hidden = !shown || isDomino(shown);
  if (byId("robot-card").hidden || !state.isConnected) return;
  const [puzzle, signal] = [puzzleOf(shown), latest.begin()];
  if (list.dataset.puzzle === puzzle) return;
  const { patterns } = await callWithoutSession("patterns", { puzzle }, signal);
  list.dataset.puzzle = puzzle;
  list.replaceChildren(
    ...patterns.map((/** @type {Message} */ { name, state: pattern, moves }) =>
      button(capitalise(name.replaceAll("-", " ")), () => onPattern(pattern, moves)),
    ),
  );
}

function isBlind() {
  return state.status.camera === "none";
}

function drawHint() {
  const start = isBlind()
    ? "The robot has no camera, so the cube in it must be solved. It turns that cube"
    : "The robot scans its cube, and turns it";
  setText(byId("send-hint"), `${start} until it is like the one that is shown.`);
}

/** @param {Message} options */
function send(options) {
  const { draft } = simulation();
  requireCertain(draft);
  const known = isBlind() ? { scramble: "" } : {};
  location.hash = "#run";
  return runCommand("run", {
    target: draft.state,
    puzzle: puzzleOf(draft.state),
    ...known,
    ...options,
  });
}

/**
 * Wires up the panel. Call it once.
 * @param {OnPattern} onPattern Gets the pattern that the user chooses.
 */
export function setUpSending(onPattern) {
  onActivate(byId("send"), send);
  watch(["status"], drawHint);
  watch(["isConnected", "simulations"], () => runAndShowErrors(() => listPatterns(onPattern)));
}
