// Plays the open attempt's motions again, with a slider for the time.
import { byId, fieldById, onActivate, setText } from "../../dom.js";
import { formatSeconds } from "../../format.js";
import { state, watch } from "../../store.js";
import { Viewer } from "../../view/viewer.js";

const viewer = new Viewer(byId("replay-view"));
let animationFrame = 0;

/**
 * Shows the replay at this time.
 * @param {number} ms
 */
function seek(ms) {
  const keyframes = state.openFilm;
  let [index, remainingMs] = [0, ms];
  while (index + 1 < keyframes.length && remainingMs >= keyframes[index].ms)
    remainingMs -= keyframes[index++].ms;
  if (keyframes.length) viewer.showStill(keyframes[index], remainingMs);
  fieldById("replay-at").value = `${ms}`;
  setText(byId("replay-shown"), formatSeconds(ms));
}

function pause() {
  cancelAnimationFrame(animationFrame);
  animationFrame = 0;
  setText(byId("replay"), "Replay");
}

function play() {
  const endMs = Number(fieldById("replay-at").max);
  const fromMs = Number(fieldById("replay-at").value);
  const startedAt = performance.now() - (endMs - fromMs < 20 ? 0 : fromMs);
  setText(byId("replay"), "Pause");
  (function advance() {
    const ms = Math.min(endMs, performance.now() - startedAt);
    seek(ms);
    if (ms < endMs) animationFrame = requestAnimationFrame(advance);
    else pause();
  })();
}

function rewind() {
  pause();
  fieldById("replay-at").max = `${state.openFilm.reduce((sum, keyframe) => sum + keyframe.ms, 0)}`;
  seek(0);
}

/** Wires up the replay. Call it once. */
export function setUpFilm() {
  onActivate(byId("replay"), () => (animationFrame ? pause() : play()));
  byId("replay-at").addEventListener("input", () => {
    pause();
    seek(Number(fieldById("replay-at").value));
  });
  watch(["openFilm"], rewind);
}
