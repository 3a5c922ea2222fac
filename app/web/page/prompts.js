// The banner that shows the service's questions, on whichever screen is open.
import { abortOnStop, callInSession, callWithoutSession } from "./connection.js";
import { button, byId, html, setText } from "./dom.js";
import { emit, on } from "./events.js";
import { capitalise } from "./format.js";
import { robot } from "./robot.js";

/** @typedef {import("./connection.js").Message} Message */

/** @type {Record<string, [string, string]>} By kind of prompt: its text, and its button's. */
const DEFAULT_TEXTS = {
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
let openPrompt = null;
let nextStepText = "";
let lastButtonText = "";
let correctedState = () => "";

/**
 * Sets the function that returns the scanned state with the user's corrections, which answers a
 * `cube` prompt.
 * @param {() => string} source
 */
export function setCorrectionSource(source) {
  correctedState = source;
}

function closePrompt() {
  if (!openPrompt) return;
  openPrompt = null;
  byId("prompt").hidden = true;
  emit({ event: "answered" });
}

/**
 * Returns a button that answers the open prompt with what `value` then returns.
 * @param {string} text
 * @param {() => unknown} value
 * @param {boolean} isPrimary
 */
function answerButton(text, value, isPrimary = true) {
  return button(
    text,
    async () => {
      const question = openPrompt;
      lastButtonText = text;
      await (question?.prompt === "start"
        ? callWithoutSession("start", {}, abortOnStop())
        : callInSession("answer", { value: value() }, abortOnStop()));
      if (openPrompt === question) closePrompt();
    },
    isPrimary ? { class: "primary" } : {},
  );
}

/**
 * Returns the controls for a kind of prompt.
 * @param {string} kind
 */
function answerButtons(kind) {
  if (kind !== "start" && !robot.ownsCommand)
    return [html("em", {}, "Another client answers this.")];
  if (kind === "yes_or_no")
    return [answerButton("No", () => false, false), answerButton("Yes", () => true, false)];
  if (kind === "cube") return [answerButton("Solve this cube", correctedState)];
  if (kind !== "nudge") return [answerButton(DEFAULT_TEXTS[kind]?.[1] ?? "Done", () => 0)];
  const nudges = NUDGES.map((by) => answerButton(by > 0 ? `+${by}` : `−${-by}`, () => by, false));
  return [...nudges, answerButton("It is right", () => 0)];
}

/**
 * Returns the buttons for what a prompt offers in place of an answer.
 * @param {Message} event
 */
function wishButtons({ can_repeat: canRepeat, can_go_back: canGoBack }) {
  if (!robot.ownsCommand) return [];
  return [
    ...(canRepeat ? [answerButton("Repeat the move", () => "repeat", false)] : []),
    ...(canGoBack ? [answerButton("Go back", () => "back", false)] : []),
  ];
}

/**
 * Returns a bar that shows how far the procedure has come, if the prompt says so.
 * @param {Message} event
 */
function progressBar({ index, count }) {
  return count
    ? [html("progress", { value: index - 1, max: count, "aria-label": "Progress" })]
    : [];
}

/** @param {Message} event */
function showPrompt(event) {
  const kind = event.prompt;
  const text =
    kind === "step" && nextStepText ? nextStepText : (event.message ?? DEFAULT_TEXTS[kind]?.[0]);
  const hint = kind === "nudge" ? `. The buttons are in ${event.unit ?? "steps"}.` : "";
  const answers = [...answerButtons(kind), ...wishButtons(event)];
  openPrompt = event;
  setText(byId("prompt-text"), capitalise(text ?? "The robot is waiting for an answer.") + hint);
  byId("prompt-answers").replaceChildren(...progressBar(event), ...answers);
  byId("prompt").hidden = false;
  // A key that is still down must not answer a new kind of question, so only a repeat gets focus.
  const mayRepeat = kind === "nudge" || kind === "step";
  const focused = mayRepeat && answers.find((each) => each.textContent === lastButtonText);
  byId("prompt").tabIndex = -1;
  if (robot.ownsCommand) (focused || byId("prompt")).focus();
}

/**
 * Keeps the text of the next step of a step-by-step jog, for its prompt.
 * @param {Message} event
 */
function describeStep(event) {
  const actions = event.actions.map(
    (/** @type {Message} */ action) =>
      action.command ??
      ("slide" in action
        ? `${action.arm} slides to ${action.slide}`
        : `${action.arm} turns ${90 * action.turn}°`),
  );
  nextStepText = `Step ${event.index} of ${event.count}: ${actions.join(", ")}.`;
}

/**
 * Shows a prompt that this tab has missed. A status has no text, and may be ahead of the events, so
 * this tab's own prompts are left to come as events.
 * @param {Message} status
 */
function followStatus(status) {
  if (!status.prompt) closePrompt();
  else if (!openPrompt && !robot.ownsCommand) showPrompt(status);
}

/** Makes the banner follow the service's prompts. Call it once. */
export function setUpPrompts() {
  on("prompt", showPrompt);
  on("next", describeStep);
  on("heartbeat", followStatus);
  for (const name of ["step", "countdown", "doing", "end", "lost"]) on(name, closePrompt);
}
