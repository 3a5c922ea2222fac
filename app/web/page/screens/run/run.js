// The Run screen: it starts attempts and series. Every tab sees an attempt, whoever began it.
import { callWithoutSession } from "../../connection.js";
import { byId, fieldById, onActivate } from "../../dom.js";
import { runCommand } from "../../robot.js";
import { state, watch } from "../../store.js";
import { showCameras } from "../../view/camera.js";
import { Viewer } from "../../view/viewer.js";
import { setUpAudience } from "./audience.js";
import { setUpClock } from "./clock.js";
import { givenCube, setUpGiven } from "./given.js";
import { setUpScan } from "./scan.js";
import { setUpTimes } from "./times.js";

/** @typedef {import("../../store.js").Message} Message */

/** The puzzle that the robot was last seen to be set up for. */
let robotsPuzzle = "";

/** Returns the parameter that gives a twin the chosen cube. A real robot changes it by homing. */
function chosenPuzzle() {
  return state.status.simulated ? { puzzle: fieldById("run-puzzle").value } : {};
}

/**
 * Returns what a field holds, or undefined if it is empty. JSON leaves out such a parameter.
 * @param {string} id
 */
function typed(id) {
  return fieldById(id).value.trim() || undefined;
}

/**
 * Makes timed attempts, with the settings that a single one and a series share.
 * @param {Message} params
 */
function attempt(params) {
  const countdown = typed("countdown");
  return runCommand("attempt", {
    ...chosenPuzzle(),
    countdown: countdown && Number(countdown),
    label: typed("run-label"),
    note: typed("run-note"),
    ...params,
  });
}

/**
 * Returns the parameters that say how a single attempt's cube gets its scramble.
 * @param {Message} options Those of a remedy.
 */
async function scrambling(options) {
  if (!fieldById("self-scramble").checked) return givenCube(options);
  const scramble = typed("run-scramble");
  return { ...(scramble ? { scramble, apply: true } : { "self-scramble": true }), ...options };
}

/** @param {Message} params */
function series(params) {
  return attempt({ wait: fieldById("series-wait").checked, ...params });
}

function drawControls() {
  const { puzzle, simulated } = state.status;
  byId("twin-puzzle").hidden = !simulated;
  if (puzzle && puzzle !== robotsPuzzle) robotsPuzzle = fieldById("run-puzzle").value = puzzle;
  byId("finish").ariaDisabled = `${!state.series || state.series.count === 1}`;
}

/** Wires up the Run screen. Call it once. */
export function setUpRun() {
  new Viewer(byId("run-view")).followRobot();
  showCameras(byId("run-camera"), false);
  setUpClock();
  setUpScan();
  setUpTimes();
  setUpAudience();
  setUpGiven();
  onActivate(byId("attempt"), async (options) => attempt(await scrambling(options)));
  onActivate(byId("practise"), async (options) =>
    runCommand("run", { review: true, ...chosenPuzzle(), ...(await givenCube(options)) }),
  );
  onActivate(byId("load"), () => runCommand("jog", { load: true, ...chosenPuzzle() }));
  onActivate(byId("series"), () => series({ count: Number(fieldById("series-count").value) }));
  onActivate(byId("loop"), () => series({ loop: true }));
  onActivate(byId("finish"), () => callWithoutSession("finish"));
  byId("run-scramble").addEventListener("input", () => (fieldById("self-scramble").checked = true));
  watch(["status", "series"], drawControls);
}
