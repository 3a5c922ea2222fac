// The Run screen's clock: what the attempt is doing, its time and its splits.
import { byId, setText, statTile } from "../../dom.js";
import { capitalise, formatSeconds } from "../../format.js";
import { state, watch } from "../../store.js";

/** @typedef {import("../../store.js").Message} Message */

const SPLITS = ["scan", "think", "move"];
const SOLVING_METHODS = ["run", "attempt", "sweep"];
/** @type {Record<string, string>} */
const PHASE_TEXTS = {
  prepare: "Preparing",
  scramble: "Scrambling",
  armed: "Armed",
  countdown: "Armed",
  scan: "Scanning",
  review: "Waiting for the scan to be checked",
  think: "Thinking",
  move: "Turning",
  confirm: "Confirming",
  recover: "Recovering",
};
/** @type {Record<string, string>} By phase: the split that its time counts for. */
const TIMED_PHASES = { scan: "scan", recover: "scan", think: "think", move: "move" };

let animationFrame = 0;

/**
 * Sets the line above the timer, and the timer.
 * @param {string} outcome
 * @param {string} time
 * @param {"" | "solved" | "failed"} verdict
 */
function showClock(outcome, time, verdict = "") {
  setText(byId("outcome"), capitalise(outcome));
  setText(byId("timer"), time);
  byId("clock").dataset.verdict = verdict;
}

/** @param {Record<string, number>} times @param {string} timedSplit */
function showSplits(times, timedSplit = "") {
  byId("splits").replaceChildren(
    ...SPLITS.map((name) => {
      const tile = statTile(capitalise(name), name in times ? formatSeconds(times[name]) : "–");
      tile.classList.toggle("now", name === timedSplit);
      return tile;
    }),
  );
}

/** @param {Message} result */
function describeSolve({
  confirmed,
  rests_on_upright: restsOnUpright,
  length,
  kind,
  simulated,
  corrected,
  recoveries,
  unscrambled,
  target,
}) {
  const success = target ? "The target is made" : "Solved";
  const notes = [
    confirmed ? success : "Unconfirmed",
    restsOnUpright && "the hidden centres were assumed",
    `${length} ${length === 1 ? "move" : "moves"}`,
    (simulated || kind?.startsWith("simulated")) && "simulated",
    !kind && "not recorded",
    corrected && "scan corrected",
    recoveries && `recoveries: ${recoveries}`,
    unscrambled && `does not count: ${unscrambled}`,
  ];
  return notes.filter(Boolean).join(" · ");
}

/**
 * Shows the last result. While the robot gets ready for the next attempt, `activity` says so.
 * @param {Message} result
 * @param {string} activity
 */
function showResult(result, activity) {
  const time = result.solved ? formatSeconds(result.ms.total) : "DNF";
  if (activity) showClock(activity, time);
  else if (!result.solved) showClock(result.reason, time, "failed");
  else showClock(describeSolve(result), time, result.unscrambled ? "" : "solved");
  showSplits(result.ms);
}

/**
 * Runs the timer. The service gives the time at each step, and the page only counts on from there.
 * @param {Message} attempt
 * @param {number} beganMs
 */
function runTimer(attempt, beganMs) {
  const split = TIMED_PHASES[attempt.phase];
  const ms = performance.now() - beganMs;
  showClock(PHASE_TEXTS[attempt.phase], formatSeconds(attempt.at_ms + ms));
  showSplits({ ...attempt.ms, [split]: (attempt.ms[split] ?? 0) + ms }, split);
  animationFrame = requestAnimationFrame(() => runTimer(attempt, beganMs));
}

/** Returns what the robot is doing towards an attempt, or "". */
function describeActivity() {
  const { attempt, command, series } = state;
  if (attempt && attempt.phase !== "ended") return PHASE_TEXTS[attempt.phase];
  return SOLVING_METHODS.includes(command?.method) && !series?.done ? "Preparing" : "";
}

function drawClock() {
  const { attempt, result, isConnected } = state;
  const activity = describeActivity();
  cancelAnimationFrame(animationFrame);
  if (!isConnected && (activity || !result)) {
    showClock("Waiting for the connection", "–.––");
    showSplits({});
  } else if (result) {
    showResult(result, activity);
  } else if (attempt && attempt.phase in TIMED_PHASES) {
    runTimer(attempt, state.stepBeganMs);
  } else {
    const isCounting = attempt?.phase === "countdown";
    const time = isCounting ? `${attempt.seconds}` : formatSeconds(attempt?.at_ms ?? 0);
    showClock(activity || "Ready for an attempt", time);
    showSplits(attempt?.ms ?? {});
  }
}

/** Makes the clock follow the state. Call it once. */
export function setUpClock() {
  watch(["isConnected", "command", "series", "attempt", "result"], drawClock);
}
