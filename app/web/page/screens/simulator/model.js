// The simulator's part of the page's state, and the ways to change it. It lasts over a reload.
import { certainDraft } from "../../cube/draft.js";
import { keep, kept, state, update } from "../../store.js";

/**
 * @typedef {object} Simulation
 * @property {import("../../cube/draft.js").Draft} draft The puzzle. Its state is empty at first.
 * @property {string} scramble The moves of the scramble or the pattern that it began with.
 * @property {import("./solutions.js").Solution | null} solution It stays when the puzzle is turned.
 * @property {number} movesDone How many of the solution's moves have been made.
 * @property {boolean} isPlaying
 */

const UNDO_MAX = 20;

/** @type {Simulation} */
const EMPTY = {
  draft: certainDraft(""),
  scramble: "",
  solution: null,
  movesDone: 0,
  isPlaying: false,
};

/** Returns the simulation as it is now. */
export function simulation() {
  return state.simulations.at(-1) ?? EMPTY;
}

/** @param {Simulation[]} simulations */
function store(simulations) {
  keep("simulations", simulations);
  update({ simulations });
}

/**
 * Changes the simulation in a way that Undo passes over.
 * @param {Partial<Simulation>} changes
 */
export function amend(changes) {
  store([...state.simulations.slice(0, -1), { ...simulation(), ...changes }]);
}

/**
 * Changes the simulation in a way that Undo takes back.
 * @param {Partial<Simulation>} changes
 */
export function change(changes) {
  const earlier = state.simulations.slice(-UNDO_MAX).map((each) => ({ ...each, isPlaying: false }));
  store([...earlier, { ...simulation(), isPlaying: false, ...changes }]);
}

/**
 * Begins afresh with another puzzle.
 * @param {Simulation["draft"]} draft
 * @param {string} scramble
 */
export function begin(draft, scramble = "") {
  change({ ...EMPTY, draft, scramble });
}

/**
 * Shows the puzzle as the user has turned or painted it. If it is on the solution's way, the
 * solution goes on from there.
 * @param {Simulation["draft"]} draft
 */
export function alter(draft) {
  const { solution, movesDone } = simulation();
  const states = solution?.keyframes.map((keyframe) => keyframe.state) ?? [];
  const places = [movesDone + 1, movesDone - 1, states.indexOf(draft.state)];
  change({ draft, movesDone: places.find((place) => states[place] === draft.state) ?? movesDone });
}

/** Returns whether there is a change to take back. */
export function canUndo() {
  return state.simulations.length > 1;
}

/** Takes back the last change. */
export function undo() {
  if (canUndo()) store(state.simulations.slice(0, -1));
}

/** Brings back what this tab had before it was reloaded. */
export function restore() {
  store(kept("simulations") ?? []);
  if (simulation().isPlaying) amend({ isPlaying: false });
}
