// The service's questions, on whichever screen is open.
import { button, byId, html, sentence, setText } from "./dom.js";
import { announce, ask, call, on, untilStop } from "./link.js";
import { robot } from "./robot.js";

/** @typedef {import("./link.js").Message} Message */

/** @type {Record<string, [string, string]>} The words for one that brings none, and its button. */
const WORDS = {
  start: ["Armed. Keep your hands clear.", "Start"],
  release: ["Hold the cube: the arms will open.", "Open the arms"],
  grip: [
    "Hold a cube squarely between the arms, with your fingers clear: they will close.",
    "Close the arms",
  ],
  step: ["The next step is ready.", "Make the step"],
};
const NUDGES = [-100, -10, -1, 1, 10, 100];

/** @type {Message | null} */
let open = null;
let nextStep = "";
let lastUsed = "";
let correctedState = () => "";

/** @param {() => string} source Gives the cube as the user has left it. */
export function takeCorrectionsFrom(source) {
  correctedState = source;
}

function close() {
  if (!open) return;
  open = null;
  byId("prompt").hidden = true;
  announce({ event: "answered" });
}

/** @param {string} text @param {() => unknown} value @param {boolean} isMain */
function answer(text, value, isMain = true) {
  return button(
    text,
    async () => {
      const question = open;
      lastUsed = text;
      await (question?.prompt === "start"
        ? ask("start", {}, untilStop())
        : call("answer", { value: value() }, untilStop()));
      if (open === question) close();
    },
    isMain ? { class: "primary" } : {},
  );
}

/** @param {string} kind */
function answersTo(kind) {
  if (kind !== "start" && !robot.isOurs) return [html("em", {}, "Another client answers this.")];
  if (kind === "yes_or_no")
    return [answer("No", () => false, false), answer("Yes", () => true, false)];
  if (kind === "cube") return [answer("Solve this cube", correctedState)];
  if (kind !== "nudge") return [answer(WORDS[kind]?.[1] ?? "Done", () => 0)];
  const nudges = NUDGES.map((by) => answer(by > 0 ? `+${by}` : `−${-by}`, () => by, false));
  return [...nudges, answer("It is right", () => 0)];
}

/** @param {Message} event */
function show(event) {
  const kind = event.prompt;
  const words = kind === "step" && nextStep ? nextStep : (event.message ?? WORDS[kind]?.[0]);
  const more = kind === "nudge" ? ". Plus is clockwise, or inwards." : "";
  const answers = answersTo(kind);
  open = event;
  setText(byId("prompt-text"), sentence(words ?? "The robot is waiting for an answer.") + more);
  byId("prompt-answers").replaceChildren(...answers);
  byId("prompt").hidden = false;
  // A key that is still down must not answer a new kind of question, so only a repeat gets focus.
  const again = kind === "nudge" || kind === "step";
  const focused = again && answers.find((each) => each.textContent === lastUsed);
  byId("prompt").tabIndex = -1;
  if (robot.isOurs) (focused || byId("prompt")).focus();
}

/** @param {Message} event */
function describeStep(event) {
  const actions = event.actions.map((/** @type {Message} */ action) =>
    "slide" in action
      ? `${action.arm} slides to ${action.slide}`
      : `${action.arm} turns ${90 * action.turn}°`,
  );
  nextStep = `Step ${event.index} of ${event.count}: ${actions.join(", ")}.`;
}

export function setUpPrompts() {
  on("prompt", show);
  on("next", describeStep);
  // A status has no words, and may be ahead of the events. This tab's own questions come as events.
  on("beat", (status) => (status.prompt ? open || robot.isOurs || show(status) : close()));
  for (const name of ["step", "countdown", "doing", "end", "lost"]) on(name, close);
}
