// The Simulator screen's panel that plays a solution, a move or a phase at a time.
import { certainDraft } from "../../cube/draft.js";
import { button, byId, html, onActivate, setText, sleep } from "../../dom.js";
import { capitalise } from "../../format.js";
import { watch } from "../../store.js";
import { amend, change, simulation } from "./model.js";
import { animate } from "./stage.js";

/** @typedef {import("./solutions.js").Solution} Solution */

/** @type {Solution | null} The one whose moves are listed. */
let listed = null;

/**
 * Returns each move of a solution, with the index of its phase and with its step.
 * @param {Solution | null} solution
 */
function movesOf(solution) {
  return (solution?.phases ?? []).flatMap(({ steps }, phase) =>
    steps.flatMap((step) => step.moves.map((name) => ({ name, phase, step }))),
  );
}

/** Returns whether the user has turned or painted the puzzle away from the solution. */
function hasStrayed() {
  const { draft, solution, movesDone } = simulation();
  return solution?.keyframes[movesDone].state !== draft.state;
}

/**
 * Shows the puzzle after so many of the solution's moves.
 * @param {number} movesDone
 * @param {boolean} isPlaying
 */
function goTo(movesDone, isPlaying = false) {
  const draft = certainDraft(simulation().solution?.keyframes[movesDone].state);
  (hasStrayed() ? change : amend)({ draft, movesDone, isPlaying });
}

/**
 * Animates moves until `end` of them have been made, or the user does something else.
 * @param {number} end
 */
async function playTo(end) {
  const keyframes = simulation().solution?.keyframes ?? [];
  const last = Math.min(end, keyframes.length - 1);
  if (hasStrayed()) goTo(simulation().movesDone);
  for (let done = simulation().movesDone; done < last; done++) {
    animate([keyframes[done]], keyframes[done + 1].state);
    goTo(done + 1, done + 1 < last);
    const own = simulation();
    await sleep(keyframes[done].ms);
    if (simulation() !== own) return;
  }
}

function playPhase() {
  const { solution, movesDone } = simulation();
  const moves = movesOf(solution);
  return playTo(moves.findLastIndex(({ phase }) => phase === moves[movesDone]?.phase) + 1);
}

/** @param {Solution} solution */
function listPhases({ phases }) {
  let count = 0;
  /** @param {import("./solutions.js").Step} step */
  const stepElement = ({ purpose, moves, setUp }) => {
    const buttons = moves.map((move, index) => {
      const made = ++count;
      const role = index < setUp ? { class: "set-up", title: "A set-up move" } : null;
      return button(move, () => goTo(made), { tabindex: -1, ...role });
    });
    return html("div", {}, html("p", { class: "hint" }, capitalise(purpose)), ...buttons);
  };
  byId("phases").replaceChildren(
    ...phases.map(({ name, goal, steps }) =>
      html(
        "li",
        {},
        html("p", {}, html("b", {}, name), " ", html("small", {}, capitalise(goal))),
        ...(steps.some(({ moves }) => moves.length)
          ? steps.map(stepElement)
          : [html("small", {}, "Nothing to do.")]),
      ),
    ),
  );
}

/**
 * Marks so many moves as made, and scrolls the list, but not the page, to the next.
 * @param {number} movesDone
 * @param {number | undefined} phase
 */
function markProgress(movesDone, phase) {
  const list = byId("phases");
  const buttons = [...list.querySelectorAll("button")];
  [...list.children].forEach((item, i) => (item.ariaCurrent = i === phase ? "step" : null));
  buttons.forEach((each, i) => (each.ariaPressed = `${i < movesDone}`));
  const next = buttons[movesDone];
  if (!next) return;
  const below = next.offsetTop - list.scrollTop;
  if (below < 0 || below + next.offsetHeight > list.clientHeight)
    list.scrollTop = next.offsetTop - list.clientHeight / 3;
}

function draw() {
  const { solution, movesDone, isPlaying } = simulation();
  byId("solution-player").hidden = !solution;
  if (!solution) return;
  if (solution !== listed) listPhases((listed = solution));
  const moves = movesOf(solution);
  const next = moves.at(movesDone);
  const purpose = next?.step.purpose ? `: ${next.step.purpose}` : "";
  const place = next ? `Move ${movesDone + 1} of ${moves.length}${purpose}` : "Solved";
  setText(byId("solution-title"), solution.title);
  setText(byId("next-move"), next?.name ?? "✓");
  setText(byId("next-place"), hasStrayed() ? "The puzzle has left the solution" : place);
  byId("next-move").hidden = hasStrayed();
  byId("rejoin").hidden = !hasStrayed();
  setText(byId("play"), isPlaying ? "Pause" : "Play");
  markProgress(movesDone, next?.phase);
}

/** Wires up the panel. Call it once. */
export function setUpPlayer() {
  const stay = () => goTo(simulation().movesDone);
  onActivate(byId("step-back"), () => goTo(Math.max(0, simulation().movesDone - 1)));
  onActivate(byId("step-on"), () => playTo(simulation().movesDone + 1));
  onActivate(byId("next-phase"), playPhase);
  onActivate(byId("play"), () => (simulation().isPlaying ? stay() : playTo(Infinity)));
  onActivate(byId("rejoin"), stay);
  watch(["simulations"], draw);
}
