// The timer for an audience, at `#run/audience`: the clock and the times fill the screen.
import { byId, onActivate } from "../../dom.js";
import { stop } from "../../robot.js";
import { state, watch } from "../../store.js";

function isShown() {
  return state.screen === "run" && state.subject === "audience";
}

function draw() {
  document.body.classList.toggle("audience", isShown());
  if (!isShown() && document.fullscreenElement) document.exitFullscreen();
}

// A browser takes the Escape key to leave the full screen, and hides the key from the page. It must
// stop the robot all the same.
function onFullScreenChange() {
  if (!document.fullscreenElement && isShown() && !document.hidden && state.command) stop();
}

/** Wires up the buttons that open and leave it. Call it once. */
export function setUpAudience() {
  onActivate(byId("audience"), () => {
    location.hash = "#run/audience";
    // Some phones have no full screen. The timer then fills the window.
    return document.fullscreenEnabled && document.documentElement.requestFullscreen();
  });
  document.addEventListener("fullscreenchange", onFullScreenChange);
  watch(["screen", "subject"], draw);
}
