// The Jog screen: a pad of buttons for each arm.
//
// The service decides what may move, and says why not.
import { callInSession } from "../connection.js";
import { button, byId, fieldById, html, onActivate, setText } from "../dom.js";
import { on } from "../events.js";
import { capitalise, errorMessage } from "../format.js";
import { robot, runCommand, updateControls } from "../robot.js";
import { Viewer } from "../view/viewer.js";

/** @typedef {import("../connection.js").Message} Message */

const HOLD_PERIOD_MS = 60;
const HELD_DEGREES = 2;
const HELD_STEPS = 5;

let holdTimer = 0;
/** The puzzle and the arms that the pads were built for, as JSON. */
let padsLayout = "";

function releaseHold() {
  clearInterval(holdTimer);
}

/**
 * Runs the jog command at the chosen speed, and shows a refusal. An override of the interlock lasts
 * for one motion of an arm.
 * @param {Message} params
 */
async function jog(params) {
  const force = params.arm && fieldById("force").checked ? { force: true } : {};
  if (params.arm) fieldById("force").checked = false;
  setText(byId("interlock"), "");
  try {
    await runCommand("jog", { speed: Number(fieldById("speed").value), ...force, ...params });
  } catch (failure) {
    setText(
      byId("interlock"),
      capitalise(errorMessage(failure).replace("; --force overrides it", "")),
    );
    byId("interlock").scrollIntoView({ block: "center" });
  }
}

/**
 * Returns a button that jogs while it is held down. The motion goes on only while the service keeps
 * hearing that it is.
 * @param {string} text
 * @param {string} name
 * @param {Message} params
 */
function holdToRunButton(text, name, params) {
  const control = html(
    "button",
    { class: "held", "data-idle": "", "aria-label": name, title: name },
    text,
  );
  function press() {
    if (control.ariaDisabled === "true") return;
    releaseHold();
    holdTimer = setInterval(() => callInSession("hold").catch(() => {}), HOLD_PERIOD_MS);
    jog({ ...params, hold: true }).finally(releaseHold);
  }
  control.addEventListener("pointerdown", (event) => event.button || press());
  control.addEventListener(
    "keydown",
    (event) => [" ", "Enter"].includes(event.key) && !event.repeat && press(),
  );
  control.addEventListener("contextmenu", (event) => event.preventDefault());
  for (const end of ["pointerup", "pointerleave", "pointercancel", "keyup", "blur"])
    control.addEventListener(end, releaseHold);
  return control;
}

/**
 * Returns the card with one arm's buttons.
 * @param {string} arm
 * @param {Message} state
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
    const held = [
      holdToRunButton("↺", `${arm}: hold to turn anticlockwise`, { arm, degrees: -HELD_DEGREES }),
      holdToRunButton("↻", `${arm}: hold to turn clockwise`, { arm, degrees: HELD_DEGREES }),
    ];
    card.append(
      html(
        "div",
        { class: "keys" },
        key("↺ 90°", "a quarter anticlockwise", { quarters: -1 }),
        ...(wholeMoves ? [] : held),
        key("↻ 90°", "a quarter clockwise", { quarters: 1 }),
      ),
    );
  }
  if (layers) {
    card.append(
      html(
        "div",
        { class: "keys" },
        holdToRunButton("Out", `${arm}: hold to slide out`, { arm, nudge: -HELD_STEPS }),
        ...Array.from({ length: layers + 1 }, (_, depth) =>
          key(`${depth}`, `slide to depth ${depth}`, { depth }),
        ),
        holdToRunButton("In", `${arm}: hold to slide in`, { arm, nudge: HELD_STEPS }),
      ),
    );
  }
  return card;
}

function showArms() {
  const { puzzle, state } = robot.status;
  /** @type {[string, Message][]} */
  const arms = Object.entries(robot.status.arms ?? {});
  const layout = JSON.stringify([
    puzzle,
    arms.map(([arm, { part, layers }]) => [arm, part, layers]),
  ]);
  if (layout !== padsLayout) {
    padsLayout = layout;
    fieldById("home-puzzle").value = puzzle ?? "4x4x4";
    byId("empty").toggleAttribute("open", state === "unknown");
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

/** Wires up the Jog screen. Call it once. */
export function setUpJog() {
  new Viewer(byId("jog-view")).followRobot();
  on("robot-status", showArms);
  for (const name of ["screen", "lost"]) on(name, releaseHold);
  addEventListener("blur", releaseHold);
  document.addEventListener("visibilitychange", releaseHold);
  byId("speed").addEventListener("input", () =>
    setText(byId("speed-shown"), `${fieldById("speed").value}%`),
  );
  onActivate(byId("jog-form"), () =>
    jog({ moves: fieldById("jog-moves").value, "single-step": fieldById("single-step").checked }),
  );
  onActivate(byId("grip"), () => jog({ grip: true }));
  onActivate(byId("swap"), () => jog({ load: true }));
  onActivate(byId("home"), () => runCommand("home"));
  onActivate(byId("home-empty"), () =>
    runCommand("home", {
      empty: true,
      "by-hand": fieldById("by-hand").checked,
      puzzle: fieldById("home-puzzle").value,
    }),
  );
}
