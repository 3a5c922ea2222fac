// The Jog screen: a pad of buttons for each arm.
//
// The service decides what may move, and says why not.
import { callInSession } from "../connection.js";
import { button, byId, fieldById, html, onActivate, setText } from "../dom.js";
import { needsNoWords } from "../failure.js";
import { capitalise } from "../format.js";
import { failureElements } from "../remedies.js";
import { ownsCommand, runCommand, updateControls } from "../robot.js";
import { state, watch } from "../store.js";
import { Viewer } from "../view/viewer.js";

/** @typedef {import("../store.js").Message} Message */
/** @typedef {"wrist" | "slide"} Joint */

/** A press that is shorter is a tap. */
const TAP_MS = 400;
const HOLD_PERIOD_MS = 60;
/** A held motion is this much slower than the chosen speed, so that it can be ended in time. */
const HELD_SLOWDOWN = 5;
/** @type {Record<string, Record<Joint, [string, number]>>} The jog's parameter for one fine step. */
const FINE_STEPS = {
  finest: { wrist: ["steps", 1], slide: ["nudge", 1] },
  small: { wrist: ["degrees", 1], slide: ["nudge", 5] },
  medium: { wrist: ["degrees", 5], slide: ["nudge", 20] },
};
/** @type {Record<Joint, [string, number]>} What a held button repeats. */
const HELD_STEP = { wrist: ["degrees", 2], slide: ["nudge", 5] };

/** Runs out when a press becomes a hold. */
let tapTimer = 0;
let holdTimer = 0;
/** The puzzle and the arms that the pads were built for, as JSON. */
let padsLayout = "";

function releaseHold() {
  if (holdTimer && ownsCommand()) callInSession("hold", { release: true }).catch(() => {});
  clearTimeout(tapTimer);
  clearInterval(holdTimer);
  tapTimer = holdTimer = 0;
}

/**
 * Runs the jog command at the chosen speed. A refusal is shown by the robot's picture, where no tap
 * that was meant for a pad can reach its buttons. An override of the interlock lasts for one motion
 * of an arm.
 * @param {Message} params
 */
async function jog(params) {
  const force = params.arm && fieldById("force").checked ? { force: true } : {};
  if (params.arm) fieldById("force").checked = false;
  byId("interlock").replaceChildren();
  try {
    await runCommand("jog", { speed: Number(fieldById("speed").value), ...force, ...params });
  } catch (failure) {
    const retry = params.hold
      ? undefined
      : (/** @type {Message} */ more) => jog({ ...params, ...more });
    if (!needsNoWords(failure))
      byId("interlock").replaceChildren(...failureElements(failure, retry));
  }
}

/**
 * Jogs for as long as the service keeps hearing that the button is held.
 * @param {Message} params
 */
function beginHold(params) {
  const speed = Math.ceil(Number(fieldById("speed").value) / HELD_SLOWDOWN);
  tapTimer = 0;
  holdTimer = setInterval(() => callInSession("hold").catch(() => {}), HOLD_PERIOD_MS);
  jog({ ...params, speed, hold: true }).finally(releaseHold);
}

/**
 * Returns a button that makes one fine step at a tap, and moves on slowly while it is held down.
 * @param {string} text
 * @param {string} way
 * @param {{ arm: string, joint: Joint, sign: number }} motion
 */
function fineButton(text, way, { arm, joint, sign }) {
  const control = html(
    "button",
    {
      class: "held",
      "data-idle": "",
      "aria-label": `${arm}: a fine step ${way}`,
      title: `Tap for a fine step ${way}, or hold to move on`,
    },
    text,
  );
  /** @param {[string, number]} step */
  const paramsOf = ([name, amount]) => ({ arm, [name]: sign * amount });
  function press() {
    if (control.ariaDisabled === "true") return;
    releaseHold();
    tapTimer = setTimeout(() => beginHold(paramsOf(HELD_STEP[joint])), TAP_MS);
  }
  function lift() {
    const isTap = tapTimer !== 0;
    releaseHold();
    if (isTap) jog(paramsOf(FINE_STEPS[fieldById("fine-step").value][joint]));
  }
  control.addEventListener("pointerdown", (event) => event.button || press());
  control.addEventListener(
    "keydown",
    (event) => [" ", "Enter"].includes(event.key) && !event.repeat && press(),
  );
  control.addEventListener("contextmenu", (event) => event.preventDefault());
  for (const end of ["pointerup", "keyup"]) control.addEventListener(end, lift);
  for (const end of ["pointerleave", "pointercancel", "blur"])
    control.addEventListener(end, releaseHold);
  return control;
}

/**
 * Returns the card with one arm's buttons.
 * @param {string} arm
 * @param {Message} status
 */
function armPad(arm, { part, degrees, layers, whole_moves: wholeMoves }) {
  /** @param {string} text @param {string} name @param {Message} params */
  const key = (text, name, params) =>
    button(text, () => jog({ arm, ...params }), {
      "data-idle": "",
      "aria-label": `${arm}: ${name}`,
      title: capitalise(name),
      "data-depth": params.depth ?? "",
    });
  const card = html(
    "div",
    { class: "card pad", id: `pad-${arm}` },
    html("h2", {}, `${capitalise(part)} ${arm} `, html("small")),
  );
  if (degrees !== undefined) {
    const fine = [
      fineButton("↺", "anticlockwise", { arm, joint: "wrist", sign: -1 }),
      fineButton("↻", "clockwise", { arm, joint: "wrist", sign: 1 }),
    ];
    card.append(
      html(
        "div",
        { class: "keys" },
        key("↺ 90°", "a quarter anticlockwise", { quarters: -1 }),
        ...(wholeMoves ? [] : fine),
        key("↻ 90°", "a quarter clockwise", { quarters: 1 }),
      ),
    );
  }
  if (layers) {
    card.append(
      html(
        "div",
        { class: "keys" },
        fineButton("Out", "out", { arm, joint: "slide", sign: -1 }),
        ...Array.from({ length: layers + 1 }, (_, depth) =>
          key(`${depth}`, `slide to depth ${depth}`, { depth }),
        ),
        fineButton("In", "in", { arm, joint: "slide", sign: 1 }),
      ),
    );
  }
  return card;
}

function showArms() {
  const { puzzle } = state.status;
  /** @type {[string, Message][]} */
  const arms = Object.entries(state.status.arms ?? {});
  const layout = JSON.stringify([
    puzzle,
    arms.map(([arm, { part, layers }]) => [arm, part, layers]),
  ]);
  if (layout !== padsLayout) {
    padsLayout = layout;
    fieldById("home-puzzle").value = puzzle ?? "4x4x4";
    byId("empty").toggleAttribute("open", state.status.state === "unknown");
    byId("pads").replaceChildren(...arms.map(([arm, armStatus]) => armPad(arm, armStatus)));
    if (!arms.length)
      byId("pads").append(
        html(
          "p",
          { class: "card hint" },
          "The arms can be jogged once the robot is homed. Until then, Bring-up moves one motor.",
        ),
      );
    updateControls();
  }
  for (const [arm, { degrees, depth, slide_steps: steps }] of arms) {
    const place = [
      degrees !== undefined && `${degrees.toFixed(1)}°`,
      depth !== undefined && (depth === null ? `between depths, at ${steps}` : `depth ${depth}`),
    ];
    setText(byId(`pad-${arm}`).getElementsByTagName("small")[0], place.filter(Boolean).join(" · "));
    for (const key of byId(`pad-${arm}`).querySelectorAll("button"))
      if (key.dataset.depth) key.ariaPressed = `${key.dataset.depth === `${depth}`}`;
  }
}

function showSpeed() {
  setText(byId("speed-shown"), `${fieldById("speed").value}%`);
}

/** Wires up the Jog screen. Call it once. */
export function setUpJog() {
  new Viewer(byId("jog-view")).followRobot();
  watch(["status"], showArms);
  watch(["screen", "isConnected"], releaseHold);
  watch(["command"], () => state.command && byId("interlock").replaceChildren());
  addEventListener("blur", releaseHold);
  document.addEventListener("visibilitychange", releaseHold);
  byId("speed").addEventListener("input", showSpeed);
  showSpeed();
  onActivate(byId("jog-form"), () =>
    jog({ moves: fieldById("jog-moves").value, "single-step": fieldById("single-step").checked }),
  );
  onActivate(byId("grip"), () => jog({ grip: true }));
  onActivate(byId("swap"), () => jog({ load: true }));
  onActivate(byId("home"), () => runCommand("home"));
  onActivate(byId("home-empty"), (options) =>
    runCommand("home", {
      empty: true,
      "by-hand": fieldById("by-hand").checked,
      puzzle: fieldById("home-puzzle").value,
      ...options,
    }),
  );
}
