// Offers an error's remedy in the page's own way: as buttons.
import { button, html } from "./dom.js";
import { ServiceError } from "./failure.js";
import { capitalise, errorMessage } from "./format.js";
import { runCommand, stop } from "./robot.js";

/** @typedef {import("./store.js").Message} Message */
/** @typedef {import("./store.js").Action} Action */

/** @type {Record<string, [string, string]>} By command: the screen that has it, and its name. */
const SCREENS = {
  attempt: ["run", "Run"],
  calibrate: ["calibrate", "Calibrate"],
  devices: ["bringup", "Bring-up"],
  inputs: ["bringup", "Bring-up"],
  jog: ["jog", "Jog"],
  motor: ["bringup", "Bring-up"],
  servo: ["bringup", "Bring-up"],
};

/**
 * By option: the text of a choice's button, for an error of that kind.
 * @type {Record<string, (value: string, kind: string) => string>}
 */
const OPTION_TEXTS = {
  "by-hand": () => "They are zeroed by hand",
  empty: () => "There is no cube",
  force: (_, kind) => (kind === "input" ? "Use it anyway" : "Override the interlock once"),
  lowercase: (meaning) =>
    ({ wide: "Wide turns", slice: "Inner slices" })[meaning] ?? "The same as capitals",
  order: (order) => (order === "net" ? "Read it as a net" : `Read it as ${order}`),
};

/**
 * Returns a button that runs a command, or else a link to the screen that has the command, or else
 * nothing: only a terminal can run it.
 * @param {string} command
 * @param {Message} options
 */
function commandControls(command, { empty, puzzle, release, adopt }) {
  /** @param {string} text @param {Message} params */
  const runs = (text, params) => [
    button(text, (more) => runCommand(command, { ...params, ...more })),
  ];
  if (command === "stop") return [button("Stop it", stop)];
  if (command === "home" && empty)
    return runs("The cube is out: home", { empty, puzzle: puzzle?.[0] });
  if (command === "home") return runs("Home", {});
  if (release) return runs("Open the arms", { release });
  if (adopt) return runs("Use that calibration", { adopt: adopt[0] });
  const [screen, name] = SCREENS[command.split(" ")[0]] ?? [];
  return screen ? [html("a", { class: "button", href: `#${screen}` }, `Go to ${name}`)] : [];
}

/**
 * Returns a button for each choice of each option, which tries again with that choice.
 * @param {Message} options
 * @param {string} kind The error's.
 * @param {Action} retry
 */
function optionControls(options, kind, retry) {
  return Object.entries(options)
    .filter(([name]) => name in OPTION_TEXTS)
    .flatMap(([name, choices]) =>
      [choices]
        .flat()
        .map((value) =>
          button(OPTION_TEXTS[name](value, kind), (more) => retry({ [name]: value, ...more })),
        ),
    );
}

/**
 * Returns a failure's text, and a row with the controls of its remedy if it has any.
 * @param {unknown} failure
 * @param {Action} [retry] Does again what failed. Without it, options are not offered.
 * @returns {HTMLElement[]}
 */
export function failureElements(failure, retry) {
  /** @param {string} text */
  const paragraph = (text) => html("p", {}, capitalise(text));
  if (!(failure instanceof ServiceError) || !failure.remedy)
    return [paragraph(errorMessage(failure))];
  const { advice = "", command, options } = failure.remedy;
  const controls = command
    ? commandControls(command, options)
    : optionControls(retry ? options : {}, failure.kind ?? "", retry ?? (() => {}));
  if (command && !controls.length) return [paragraph(failure.terminalText)];
  // A last sentence that ends in a comma leads into a control, and says nothing without one.
  const words = controls.length ? advice.replace(/,$/, ":") : advice.replace(/[^.]*,$/, "");
  return [
    paragraph(words ? `${failure.message}. ${capitalise(words)}` : failure.message),
    ...(controls.length ? [html("div", { class: "row" }, ...controls)] : []),
  ];
}
