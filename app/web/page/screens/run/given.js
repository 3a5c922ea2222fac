// The Run screen's panel in which the user tells the robot its cube: as a state, a scramble or photos.
import { byId, fieldById } from "../../dom.js";
import { keep, kept, state, watch } from "../../store.js";
import { PhotoPanel } from "../photos.js";

/** @typedef {import("../../store.js").Message} Message */

let camera = "";

/** Returns the parameters that give the cube, or none if the panel is closed or empty. */
export function givenCube() {
  const text = fieldById("given-text").value.trim();
  const isGiven = text && byId("given").hasAttribute("open");
  return isGiven ? { [fieldById("given-form").value]: text } : {};
}

function followCamera() {
  if (!state.status.camera || state.status.camera === camera) return;
  camera = state.status.camera;
  if (camera === "none") byId("given").toggleAttribute("open", true);
  byId("run-camera-card").hidden = camera === "none";
}

/**
 * Wires up the panel. Call it once. `onScan` gets what six photos show, even if it is only a guess.
 * @param {(scan: Message) => void} onScan
 */
export function setUpGiven(onScan) {
  const puzzle = () => fieldById("run-puzzle").value;
  const photos = new PhotoPanel(byId("given-photos"), puzzle, (scan, isSure) => {
    fieldById("given-form").value = "state";
    fieldById("given-text").value = isSure ? scan.state : "";
    onScan(scan);
  });
  watch(["status"], followCamera);
  byId("run-puzzle").addEventListener("change", () => photos.forget());
  // Once the robot has turned the cube, the same text would send it wrong.
  watch(["attempt"], () => {
    const { serial, solution } = state.attempt ?? {};
    if (solution === undefined || serial === kept("turned")) return;
    keep("turned", serial);
    fieldById("given-text").value = "";
    photos.forget();
  });
}
