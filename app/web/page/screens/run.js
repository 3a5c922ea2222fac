// The Run screen: the timer, the splits and the scan. Every tab sees an attempt, whoever began it.
import { byId, fieldById, onActivate, setText, statTile } from "../dom.js";
import { on } from "../events.js";
import { capitalise, formatSeconds } from "../format.js";
import { setCorrectionSource } from "../prompts.js";
import { robot, runCommand } from "../robot.js";
import { showCameras } from "../view/camera.js";
import { Net } from "../view/net.js";
import { Viewer } from "../view/viewer.js";
import { givenCube, setUpGiven } from "./given.js";

/** @typedef {import("../connection.js").Message} Message */

const SPLITS = ["scan", "think", "move"];
/** @type {Record<string, string>} */
const STEP_LABELS = {
  scan: "Scanning",
  think: "Thinking",
  move: "Turning",
  confirm: "Confirming",
  recover: "Recovering",
};

const net = new Net(byId("scan-net"));
/** @type {Record<string, number>} */
let splits = {};
/** @type {{ step: string, at: number, sinceMs: number } | null} While the clock runs. */
let running = null;
let animationFrame = 0;
let puzzle = "";
/** @type {Message | null} The event `cube` of the attempt that is being prepared. */
let knownCube = null;

/**
 * Sets the line above the timer. `style` is "solved", "failed" or empty.
 * @param {string} text
 * @param {string} style
 */
function showOutcome(text, style = "") {
  setText(byId("outcome"), capitalise(text));
  byId("outcome").parentElement?.setAttribute("class", `card clock ${style}`);
}

/** @param {Record<string, number>} times @param {string} currentStep */
function showSplits(times, currentStep = "") {
  byId("splits").replaceChildren(
    ...SPLITS.map((name) => {
      const tile = statTile(capitalise(name), name in times ? formatSeconds(times[name]) : "–");
      tile.classList.toggle("now", name === currentStep);
      return tile;
    }),
  );
}

// The service gives the time at each step. The page only counts on from there.
function updateTimer() {
  cancelAnimationFrame(animationFrame);
  if (!running) return;
  const ms = performance.now() - running.sinceMs;
  setText(byId("timer"), formatSeconds(running.at + ms));
  showSplits({ ...splits, [running.step]: (splits[running.step] ?? 0) + ms }, running.step);
  animationFrame = requestAnimationFrame(updateTimer);
}

/** @param {Message} event */
function onStep({ step, at_ms: at, solution }) {
  if (running) splits[running.step] = (splits[running.step] ?? 0) + at - running.at;
  running =
    step === "confirm"
      ? null
      : { step: step === "recover" ? "scan" : step, at, sinceMs: performance.now() };
  showOutcome(STEP_LABELS[step]);
  setText(byId("timer"), formatSeconds(at));
  showSplits(splits);
  if (solution) setText(byId("solution"), solution);
  updateTimer();
}

/** @param {Message} result Of a run, or an attempt's record. */
function onResult({
  solved,
  confirmed,
  reason,
  ms,
  length,
  solution,
  kind,
  simulated,
  corrected,
  recoveries,
}) {
  const notes = [
    `${length} moves`,
    (simulated || kind?.startsWith("simulated")) && "simulated",
    !kind && "not recorded",
    corrected && "scan corrected",
    recoveries && `recoveries: ${recoveries}`,
  ];
  running = null;
  showOutcome(
    solved ? [confirmed ? "Solved" : "Unconfirmed", ...notes].filter(Boolean).join(" · ") : reason,
    solved ? "solved" : "failed",
  );
  setText(byId("timer"), solved ? formatSeconds(ms.total) : "DNF");
  setText(byId("solution"), solution ?? "");
  showSplits(ms);
}

/** @param {Message} scan @param {boolean} isEditable */
function showScan({ state, doubtful, confidence }, isEditable) {
  const doubts = doubtful.length
    ? `${doubtful.length} stickers in doubt`
    : `confidence ${(100 * confidence).toFixed(1)}%`;
  net.show(state, doubtful, isEditable);
  setText(byId("scan-note"), isEditable ? `${doubts} · tap a sticker to correct it` : doubts);
}

function showKnownCube() {
  if (!knownCube) return;
  net.show(knownCube.state);
  setText(byId("scan-note"), knownCube.message ? `${knownCube.message}.` : "not scanned");
}

function clearScreen() {
  splits = {};
  net.show("?".repeat(6 * parseInt(puzzle || "4") ** 2));
  for (const id of ["scan-note", "solution"]) setText(byId(id), "");
  setText(byId("timer"), "0.00");
  showSplits({});
}

function onRobotStatus() {
  byId("twin-puzzle").hidden = !robot.status.simulated;
  if (!robot.status.puzzle || robot.status.puzzle === puzzle) return;
  puzzle = fieldById("run-puzzle").value = robot.status.puzzle;
  clearScreen();
}

/** @param {Message} event */
function onPrompt(event) {
  if (event.prompt !== "cube") return;
  if (running) splits.scan = performance.now() - running.sinceMs;
  running = null;
  showOutcome("Waiting for the scan to be checked");
  // After an answer that was refused, the user's corrections stay.
  if (!byId("scan-net").querySelector(".editable")) showScan(event, robot.ownsCommand);
  if (robot.ownsCommand) byId("scan-net").scrollIntoView({ block: "end" });
}

/** @param {Message} event */
function onEnd({ method, result, error }) {
  if (method === "run" && result) onResult(result);
  else if (
    (method === "run" || method === "attempt") &&
    error &&
    !byId("run").querySelector(".failed")
  )
    showOutcome(error.message, "failed");
  running = knownCube = null;
}

/**
 * Runs a command, and shows above the timer why it failed, if no event has yet.
 * @param {string} method
 * @param {Message} params
 */
async function startRun(method, params) {
  const chosen = robot.status.simulated ? { puzzle: fieldById("run-puzzle").value } : {};
  await runCommand(method, { ...params, ...chosen, ...givenCube() }).catch((failure) => {
    if (!byId("run").querySelector(".failed")) showOutcome(failure.message, "failed");
  });
}

/** Wires up the Run screen. Call it once. */
export function setUpRun() {
  new Viewer(byId("run-view")).followRobot();
  showCameras(byId("run-camera"), false);
  setCorrectionSource(() => net.state);
  setUpGiven((scan) => showScan(scan, false));
  clearScreen();
  onActivate(byId("attempt"), () =>
    startRun("attempt", {
      "self-scramble": fieldById("self-scramble").checked,
      ...(fieldById("countdown").value ? { countdown: Number(fieldById("countdown").value) } : {}),
    }),
  );
  onActivate(byId("practise"), () => startRun("run", { review: true }));
  onActivate(byId("load"), () => runCommand("jog", { load: true }));
  on("robot-status", onRobotStatus);
  on("begin", (event) => ["run", "attempt"].includes(event.method) && showOutcome("Preparing"));
  on("scramble", () => showOutcome("Scrambling"));
  on("armed", () => {
    clearScreen();
    showKnownCube();
    knownCube = null;
    showOutcome("Armed");
  });
  on("cube", (event) => {
    knownCube = event;
    showKnownCube();
  });
  on("countdown", (event) => setText(byId("timer"), `${event.seconds}`));
  on("step", onStep);
  // A later look shows the cube as it is by then, which matters only if it is unsure.
  on("scan", (event) => {
    if (!("move" in splits) || !event.sure) showScan(event, false);
  });
  on("prompt", onPrompt);
  on("result", (event) => "solved" in event.result && onResult(event.result));
  on("end", onEnd);
  on("lost", () => {
    if (running) showOutcome("The connection was lost; the history has the result");
    running = null;
  });
}
