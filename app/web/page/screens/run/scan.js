// The Run screen's net: the cube as the robot knows it, which the user can correct in a review.
import { byId, setText } from "../../dom.js";
import { setCorrectionSource } from "../../prompts.js";
import { ownsCommand } from "../../robot.js";
import { keep, kept, state, watch } from "../../store.js";
import { Net } from "../../view/net.js";

/** @typedef {import("../../store.js").Message} Message */

const net = new Net(byId("scan-net"), () =>
  keep("corrections", { serial: state.command?.serial, state: net.state }),
);
/** What the net was last drawn from, as JSON. Drawing it again would take the keyboard's focus. */
let shownSource = "";

/** @param {Message} cube */
function describeCube({ message, doubtful, confidence }) {
  if (!doubtful) return message ? `${message}.` : "not scanned";
  return doubtful.length
    ? `${doubtful.length} stickers in doubt`
    : `confidence ${(100 * confidence).toFixed(1)}%`;
}

/**
 * Shows a cube that was scanned or given.
 * @param {Message} cube
 */
function showCube(cube) {
  net.show(cube.state, cube.doubtful);
  setText(byId("scan-note"), describeCube(cube));
}

/**
 * Shows a scan with the corrections that this tab has made so far. If the service has refused them,
 * the stickers at fault are marked.
 * @param {Message} prompt
 */
function showReview(prompt) {
  const corrections = kept("corrections");
  const shown = corrections?.serial === state.command?.serial ? corrections.state : prompt.state;
  const doubtful = prompt.doubtful.filter(
    (/** @type {number} */ i) => shown[i] === prompt.state[i],
  );
  net.show(shown, prompt.stickers ?? doubtful, true);
  setText(byId("scan-note"), `${describeCube(prompt)} · tap a sticker to correct it`);
  if (state.screen !== "run") location.hash = "#run";
  // The banner that asks is measured in the next frame.
  requestAnimationFrame(() =>
    requestAnimationFrame(() => byId("scan-net").scrollIntoView({ block: "end" })),
  );
}

function drawScan() {
  const { attempt, result, prompt, status } = state;
  const review = prompt?.prompt === "cube" && ownsCommand() ? prompt : null;
  const source = JSON.stringify(review ?? attempt?.cube ?? status.puzzle ?? null);
  const solution = attempt?.phase === "ended" ? result?.solution : attempt?.solution;
  setText(byId("solution"), solution ?? "");
  if (source === shownSource) return;
  shownSource = source;
  if (review) {
    showReview(review);
  } else if (attempt?.cube) {
    showCube(attempt.cube);
  } else {
    net.show("?".repeat(6 * parseInt(status.puzzle ?? "4") ** 2));
    setText(byId("scan-note"), "");
  }
}

/** Makes the net follow the state. Call it once. */
export function setUpScan() {
  setCorrectionSource(() => net.state);
  watch(["status", "command", "prompt", "attempt", "result"], drawScan);
}
