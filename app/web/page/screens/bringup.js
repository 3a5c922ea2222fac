// The Bring-up screen: tests of one motor, input, output or camera, before the robot is homed.
//
// The service lists what the rig has, sets the limits of each test, and says why one is refused.
import {
  button,
  byId,
  fieldById,
  html,
  onActivate,
  runAndShowErrors,
  setText,
  showMessage,
} from "../dom.js";
import { on } from "../events.js";
import { capitalise } from "../format.js";
import { isIdle, runCommand, updateControls } from "../robot.js";
import { state, watch } from "../store.js";

/** @typedef {import("../store.js").Message} Message */
/** @typedef {{ name: string, place: string }} Part A motor, an input, an output or a camera. */
/** @typedef {Part & { kind: string, least: number, most: number, usual: number }} Motor */

const WATCH_SECONDS = 600;

/** @type {Map<string, HTMLElement>} Where each input's state is shown, by its name and place. */
const inputStates = new Map();
let isListed = false;

/**
 * Returns a row with a part's name and place, and its controls.
 * @param {Part} part
 * @param {Node[]} controls
 */
function partRow({ name, place }, ...controls) {
  const title = html("strong", {}, capitalise(name.replaceAll("_", " ")));
  const words = html("div", { class: "grow" }, title, html("p", { class: "hint" }, place));
  return html("div", { class: "row", "data-part": name }, words, ...controls);
}

/**
 * Returns a button that starts a command on one part.
 * @param {string} text
 * @param {Part} part
 * @param {import("../store.js").Action} action
 */
function partButton(text, part, action) {
  return button(text, action, { "data-idle": "", "aria-label": `${part.name}: ${text}` });
}

/**
 * Puts rows into a container, or a hint if there are none.
 * @param {string} id
 * @param {HTMLElement[]} rows
 * @param {string} ifNone
 */
function fill(id, rows, ifNone) {
  byId(id).replaceChildren(...(rows.length ? rows : [html("p", { class: "hint" }, ifNone)]));
}

/**
 * Returns what a motor should have done in a test.
 * @param {Message} result
 */
function describeTest({ motor, pulse, steps, degrees }) {
  if (pulse) return `${motor} has a pulse of ${pulse} µs.`;
  const way =
    degrees === undefined
      ? `moved ${steps > 0 ? "towards" : "away from"} the cube`
      : `turned ${Math.abs(degrees).toFixed(1)}° ${steps > 0 ? "" : "anti"}clockwise, as seen ` +
        "from behind the motor";
  return `${motor} should have ${way}. If it went the other way, add or remove reverse = yes in its section.`;
}

/**
 * Tests a motor, and says what it should have done.
 * @param {"motor" | "servo"} method
 * @param {Message} params
 */
async function testMotor(method, params) {
  showMessage(
    describeTest(await runCommand(method, { empty: fieldById("no-cube").checked, ...params })),
  );
}

/** @param {Motor} motor */
function motorRow(motor) {
  const { name, kind, least, most, usual } = motor;
  const isServo = kind === "servo";
  const unit = isServo ? "µs" : "steps";
  const amount = html("input", {
    type: "number",
    min: isServo ? least : 1,
    max: most,
    value: usual,
    "aria-label": `${name}: ${unit}`,
  });
  /** @param {string} text @param {number} sign */
  const move = (text, sign) =>
    partButton(text, motor, (options) =>
      testMotor("motor", { name, steps: sign * Number(amount.value), ...options }),
    );
  /** @param {Message} options */
  const setPulse = (options) =>
    testMotor("servo", { name, pulse: Number(amount.value), ...options });
  const [back, forth] = name.startsWith("slide") ? ["Out", "In"] : ["Anticlockwise", "Clockwise"];
  const buttons = isServo ? [partButton("Set", motor, setPulse)] : [move(back, -1), move(forth, 1)];
  return partRow(motor, html("label", {}, amount, unit), ...buttons);
}

/** @param {Part} input */
function inputRow(input) {
  const element = html("span", { class: "state", role: "status" }, "not watched");
  inputStates.set(`${input.name} ${input.place}`, element);
  return partRow(input, element);
}

/** @param {Message} event */
function showInput({ name, place, active, state: level, reading }) {
  const element = inputStates.get(`${name} ${place}`);
  if (!element) return;
  element.classList.toggle("active", active);
  setText(element, reading === undefined ? level : `${level} (${reading})`);
}

function forgetInputs() {
  for (const element of inputStates.values()) {
    element.classList.remove("active");
    setText(element, "not watched");
  }
}

/** @param {Part} output */
function outputRow(output) {
  const switchOn = () => runCommand("output", { name: output.name });
  return partRow(output, partButton("Switch on for 2 s", output, switchOn));
}

/** @param {Part} camera */
async function takePicture(camera) {
  const { jpeg, advice } = await runCommand("picture", { camera: camera.name });
  const address = `data:image/jpeg;base64,${jpeg}`;
  byId("picture").replaceChildren(
    html("img", { src: address, alt: `A picture from ${camera.name}` }),
    html("p", { class: "reason" }, advice ? `${capitalise(advice)}.` : ""),
    html("a", { class: "button", href: address, download: "picture.jpg" }, "Save the picture"),
  );
}

/** @param {Part} camera */
function cameraRow(camera) {
  const take = () => takePicture(camera);
  return partRow(camera, partButton("Take a picture", camera, take));
}

/** @param {Message} item */
function foundRow({ kind, setting, detail }) {
  const words = html("td", {}, html("code", {}, setting), html("p", { class: "hint" }, detail));
  return html("tr", {}, html("th", {}, kind), words);
}

async function listDevices() {
  const { found, rig } = await runCommand("devices");
  /** @param {string} parts */
  const none = (parts) => `${rig.simulated ? "The twin" : "The rig file"} has no ${parts}.`;
  inputStates.clear();
  byId("picture").replaceChildren();
  byId("found").replaceChildren(...found.map(foundRow));
  fill("test-motors", rig.motors.map(motorRow), none("motors"));
  fill("test-inputs", rig.inputs.map(inputRow), none("inputs"));
  fill("test-outputs", rig.outputs.map(outputRow), none("outputs"));
  fill("test-cameras", rig.cameras.map(cameraRow), none("camera"));
  byId("watch").hidden = !rig.inputs.length;
  updateControls();
}

// Lists the devices once the screen is open and the robot is idle.
function listIfShown() {
  if (state.screen !== "bringup" || !state.isConnected) {
    isListed = false;
  } else if (!isListed && isIdle()) {
    isListed = true;
    runAndShowErrors(listDevices);
  }
}

/** Wires up the Bring-up screen. Call it once. */
export function setUpBringUp() {
  onActivate(byId("list-again"), listDevices);
  onActivate(byId("reload"), () => runCommand("reload").then(listDevices));
  onActivate(byId("watch"), () =>
    runCommand("inputs", { seconds: WATCH_SECONDS }).finally(forgetInputs),
  );
  on("input", showInput);
  on("end", (event) => event.method === "inputs" && forgetInputs());
  watch(["isConnected", "screen", "command", "commandsSent"], listIfShown);
}
