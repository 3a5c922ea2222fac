// Asks the service for a solution, and gives all kinds of solution one form.
import { callWithoutSession } from "../../connection.js";
import { puzzleOf } from "../../view/puzzle.js";

/** @typedef {import("../../store.js").Message} Message */
/**
 * @typedef {object} Step Moves that have one purpose.
 * @property {string} purpose Only a tutor gives one.
 * @property {string[]} moves
 * @property {number} setUp How many of the moves only bring pieces into place for the rest.
 */
/**
 * @typedef {object} Solution
 * @property {string} title
 * @property {{ name: string, goal: string, steps: Step[] }[]} phases
 * @property {Message[]} keyframes One for each move, and a still of the end.
 */

/** @param {string} text */
function words(text) {
  return text.split(" ").filter(Boolean);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Message} phase Of `explain` or of `domino tutor`. */
function phaseOf({ phase, goal, moves, steps = [{ purpose: "", setup: "", sequence: moves }] }) {
  return {
    name: phase === undefined ? "" : `Phase ${phase}`,
    goal,
    steps: steps.map((/** @type {Message} */ { purpose, setup, sequence }) => ({
      purpose,
      moves: words(`${setup} ${sequence}`),
      setUp: words(setup).length,
    })),
  };
}

/**
 * Returns a solution of the state.
 * @param {string} state
 * @param {number} tutor The number of a Domino tutor's method, or 0 for a short solution.
 * @returns {Promise<Solution>}
 */
export async function findSolution(state, tutor) {
  const { solution, length, phases, shortest, method } = await (tutor
    ? callWithoutSession("domino tutor", { state, method: tutor })
    : callWithoutSession(puzzleOf(state) === "4x4x4" ? "explain" : "solve", { state }));
  const { keyframes } = await callWithoutSession("steps", { state, moves: solution });
  const goal = shortest ? "No solution is shorter" : "The shortest that was found";
  const way = method ?? (phases && "by Tsai's phases");
  const rotations = words(solution).filter((move) => /^[xyz]/.test(move)).length;
  const counts = [counted(length, "move"), rotations && counted(rotations, "rotation")];
  return {
    title: [counts.filter(Boolean).join(" and "), way].filter(Boolean).join(", "),
    phases: (phases ?? [{ goal, moves: solution }]).map(phaseOf),
    keyframes,
  };
}
