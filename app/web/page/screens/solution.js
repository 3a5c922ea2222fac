// The Simulator screen's panel that plays a solution, a move or a phase at a time.
import { button, byId, html, onActivate, setText, sleep } from "../dom.js";
import { capitalise } from "../format.js";

/** @typedef {import("../store.js").Message} Message */

/** Lists a solution's moves by phase, and plays them in a viewer. */
export class SolutionPlayer {
  /** @type {Message[]} One for each move, and a still of the end. */
  keyframes = [];
  /** @type {number[]} How many moves have been made at the end of each phase. */
  phaseEnds = [];
  movesDone = 0;
  /** Goes up whenever the user does something else. A playTo that sees it change gives up. */
  generation = 0;

  /**
   * Wires up the panel's buttons. `onState` gets the puzzle's state after each change.
   * @param {import("../view/viewer.js").Viewer} viewer
   * @param {(state: string) => void} onState
   */
  constructor(viewer, onState) {
    this.viewer = viewer;
    this.onState = onState;
    onActivate(byId("step-back"), () => this.jumpTo(Math.max(0, this.movesDone - 1)));
    onActivate(byId("step-on"), () => this.playTo(this.movesDone + 1));
    onActivate(byId("next-phase"), () =>
      this.playTo(this.phaseEnds.find((end) => end > this.movesDone) ?? 0),
    );
    onActivate(byId("play"), () =>
      byId("play").textContent === "Play" ? this.playTo(Infinity) : this.jumpTo(this.movesDone),
    );
  }

  /** Stops playing, and hides the panel. */
  close() {
    this.generation++;
    byId("solution-player").hidden = true;
  }

  /**
   * Shows a solution, at its start.
   * @param {string} title
   * @param {Message[]} phases
   * @param {Message[]} keyframes
   */
  open(title, phases, keyframes) {
    let count = 0;
    this.keyframes = keyframes;
    this.phaseEnds = [];
    byId("phases").replaceChildren(
      ...phases.map(({ phase, goal, moves }) => {
        const moveButtons = moves
          .split(" ")
          .filter(Boolean)
          .map((/** @type {string} */ move) => {
            const made = ++count;
            return button(move, () => this.jumpTo(made), { tabindex: -1 });
          });
        this.phaseEnds.push(count);
        return html(
          "li",
          {},
          html(
            "p",
            {},
            html("b", {}, phase === undefined ? "" : `Phase ${phase} `),
            html("small", {}, capitalise(goal)),
          ),
          ...(moveButtons.length ? moveButtons : [html("small", {}, "Nothing to do.")]),
        );
      }),
    );
    setText(byId("solution-title"), title);
    byId("solution-player").hidden = false;
    this.jumpTo(0);
  }

  /**
   * Marks so many moves as made, and reports the state that they leave.
   * @param {number} movesDone
   */
  showProgress(movesDone) {
    this.movesDone = movesDone;
    const phase = this.phaseEnds.findIndex((end) => end > movesDone);
    [...byId("phases").children].forEach(
      (item, i) => (item.ariaCurrent = i === phase ? "step" : null),
    );
    byId("phases")
      .querySelectorAll("button")
      .forEach((moveButton, i) => (moveButton.ariaPressed = `${i < movesDone}`));
    this.onState(this.keyframes[movesDone].state);
  }

  /**
   * Stops playing, and shows the puzzle after so many moves.
   * @param {number} movesDone
   */
  jumpTo(movesDone) {
    this.generation++;
    setText(byId("play"), "Play");
    this.viewer.showStill(
      this.keyframes[movesDone],
      movesDone + 1 < this.keyframes.length ? 0 : Infinity,
    );
    this.showProgress(movesDone);
  }

  /**
   * Animates moves until `end` of them have been made, or the user does something else.
   * @param {number} end
   */
  async playTo(end) {
    const generation = ++this.generation;
    setText(byId("play"), end > this.movesDone + 1 ? "Pause" : "Play");
    while (
      generation === this.generation &&
      this.movesDone < Math.min(end, this.keyframes.length - 1)
    ) {
      const keyframe = this.keyframes[this.movesDone];
      this.viewer.play(keyframe);
      this.showProgress(this.movesDone + 1);
      await sleep(keyframe.ms);
    }
    if (generation === this.generation) this.jumpTo(this.movesDone);
  }
}
