// The banner that shows the service's questions, on whichever screen is open.
import { abortOnStop, callInSession, callWithoutSession } from "./connection.js";
import { button, byId, html, runAndShowErrors, setText } from "./dom.js";
import { capitalise } from "./format.js";
import { ownsCommand, runCommand } from "./robot.js";
import { state, watch } from "./store.js";

/** @typedef {import("./store.js").Message} Message */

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

/**
 * Returns a button that answers the open prompt with what `value` then returns.
 * @param {string} text
 * @param {() => unknown} value
 * @param {boolean} isPrimary
 */
function answerButton(text, value, isPrimary = true) {
  const serial = state.prompt?.serial;
  return button(
    text,
    () => {
      lastButtonText = text;
      return callInSession("answer", { value: value(), serial }, abortOnStop());
    },
    isPrimary ? { class: "primary" } : {},
  );
}

/**
 * Returns the controls for a question that is not this tab's. Anyone may give the start signal.
 * @param {string} kind
 */
function onlookerButtons(kind) {
  function start() {
    if (state.command?.owner === "away" && !state.commandsSent)
      runAndShowErrors(() => runCommand("resume"));
    return callWithoutSession("start", {}, abortOnStop());
  }
  if (kind === "start") return [button("Start", start, { class: "primary" })];
  if (state.command?.owner === "other") return [html("em", {}, "Another client answers this.")];
  return [button("Answer here", () => runCommand("resume"))];
}

/**
 * Returns the controls for a kind of prompt.
 * @param {string} kind
 */
function answerButtons(kind) {
  if (kind === "yes_or_no")
    return [answerButton("No", () => false, false), answerButton("Yes", () => true, false)];
  if (kind === "cube") return [answerButton("Solve this cube", correctedState)];
  if (state.prompt?.paused) return [answerButton("Go on", () => 0)];
  if (kind !== "nudge") return [answerButton(DEFAULT_TEXTS[kind]?.[1] ?? "Done", () => 0)];
  const nudges = NUDGES.map((by) => answerButton(by > 0 ? `+${by}` : `−${-by}`, () => by, false));
  return [...nudges, answerButton("It is right", () => 0)];
}

/**
 * Returns the buttons for what a prompt offers in place of an answer.
 * @param {Message} event
 */
function wishButtons({ can_repeat: canRepeat, can_go_back: canGoBack }) {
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

/**
 * Returns the text of the next step of a step-by-step jog.
 * @param {Message} next
 */
function describeStep({ index, count, actions }) {
  const motions = actions.map(
    (/** @type {Message} */ action) =>
      action.command ??
      ("slide" in action
        ? `${action.arm} slides to ${action.slide}`
        : `${action.arm} turns ${90 * action.turn}°`),
  );
  return `Step ${index} of ${count}: ${motions.join(", ")}.`;
}

/** @param {Message} prompt */
function describePrompt({ prompt: kind, message, next, unit = "steps" }) {
  const text = next ? describeStep(next) : (message ?? DEFAULT_TEXTS[kind]?.[0]);
  const hint = kind === "nudge" ? `. The buttons are in ${unit}.` : "";
  return capitalise(text ?? "The robot is waiting for an answer.") + hint;
}

function drawPrompt() {
  const { prompt } = state;
  byId("prompt").hidden = !prompt || !state.isConnected;
  if (!prompt || !state.isConnected) return;
  const kind = prompt.prompt;
  const answers = ownsCommand()
    ? [...answerButtons(kind), ...wishButtons(prompt)]
    : onlookerButtons(kind);
  setText(byId("prompt-text"), describePrompt(prompt));
  byId("prompt-answers").replaceChildren(...progressBar(prompt), ...answers);
  // A key that is still down must not answer a new kind of question, so only a repeat gets focus.
  const mayRepeat = kind === "nudge" || kind === "step";
  const focused = mayRepeat && answers.find((each) => each.textContent === lastButtonText);
  if (ownsCommand()) (focused || byId("prompt")).focus({ preventScroll: true });
}

/** Makes the banner follow the service's questions. Call it once. */
export function setUpPrompts() {
  watch(["isConnected", "command", "prompt"], drawPrompt);
}
