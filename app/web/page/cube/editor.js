// A net on which a draft is shown with what is wrong with it, and is mended or confirmed.
import { button, html, runAndShowErrors, setText } from "../dom.js";
import { Net } from "../view/net.js";
import { certainDraft, repainted } from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */

const ADVICE = {
  fault: "Compare the net with your cube. To mend a sticker, choose its colour and tap it.",
  guess: "This is only a guess. Compare every sticker with your cube, and mend those that differ.",
};

/** The editor of one draft, in a container. */
export class DraftEditor {
  draft = certainDraft("");
  /** Each change waits for the one before, so that quick taps all count. */
  changes = Promise.resolve();
  problem = html("p", { class: "reason", role: "alert" });
  advice = html("p", { class: "hint grow" });

  /**
   * `onChange` gets each draft that the user makes, and should pass it to `show`.
   * @param {HTMLElement} container
   * @param {(draft: Draft) => void} onChange
   */
  constructor(container, onChange) {
    /** @param {() => Promise<Draft> | Draft} make */
    const change = (make) => {
      this.changes = this.changes.then(() => runAndShowErrors(async () => onChange(await make())));
    };
    const holder = html("div");
    this.net = new Net(holder, (sticker, colour) =>
      change(() => repainted(this.draft, sticker, colour)),
    );
    this.confirm = button(
      "These colours are right",
      () => change(() => ({ ...this.draft, guess: "", doubtful: [] })),
      { class: "primary", hidden: "" },
    );
    // The words come last, so that the stickers keep still when they change.
    container.append(
      holder,
      this.problem,
      html("div", { class: "row" }, this.advice, this.confirm),
    );
  }

  /**
   * Shows a draft, which must be a cube's.
   * @param {Draft} draft
   */
  show(draft) {
    const { state, fault, faulty, guess, doubtful } = (this.draft = draft);
    this.net.show(state, doubtful, true, faulty);
    setText(this.problem, `${guess} ${fault}`.trim());
    setText(this.advice, fault ? ADVICE.fault : guess && ADVICE.guess);
    this.confirm.hidden = !guess || Boolean(fault);
  }
}
