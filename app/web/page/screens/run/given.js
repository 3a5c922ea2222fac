// The Run screen's panel in which the user tells the robot its cube: as a state, a scramble or photos.
import { abortOnStop } from "../../connection.js";
import { isCertain, readTypedState, requireCertain } from "../../cube/draft.js";
import { DraftEditor } from "../../cube/editor.js";
import { PhotoPanel } from "../../cube/photos.js";
import { byId, fieldById } from "../../dom.js";
import { keep, kept, state, update, watch } from "../../store.js";
import { isDomino, puzzleOf } from "../../view/puzzle.js";

/** @typedef {import("../../cube/draft.js").Draft} Draft */
/** @typedef {import("../../store.js").Message} Message */

const editor = new DraftEditor(byId("given-net"), setDraft);
const photos = new PhotoPanel(byId("given-photos"), setDraft);
let camera = "";

/** @param {Draft | null} given Its state takes the place of the text. */
function setDraft(given) {
  if (given) {
    fieldById("given-form").value = "state";
    fieldById("given-text").value = given.state;
  }
  keep("given", given);
  update({ given });
  drawDraft();
}

/**
 * Returns the parameters that give the cube, or none if the panel is closed or empty. Rejects if
 * the cube is impossible or only a guess, and then shows it on a net.
 * @param {Message} options Those of a remedy, which say how to read the text.
 */
export async function givenCube({ order, ...options }) {
  const text = fieldById("given-text").value.trim();
  if (!text || !byId("given").hasAttribute("open")) return options;
  if (fieldById("given-form").value === "scramble") return { scramble: text, ...options };
  const stop = abortOnStop();
  if (order || state.given?.state !== text) await readTypedState(text, { order }, setDraft);
  stop.throwIfAborted();
  const draft = /** @type {Draft} */ (state.given);
  if (!isCertain(draft)) byId("given-net").scrollIntoView({ block: "nearest" });
  requireCertain(draft);
  return { state: draft.state, puzzle: puzzleOf(draft.state), ...options };
}

function drawDraft() {
  const { given } = state;
  const isShown = given?.state === fieldById("given-text").value && !isDomino(given.state);
  byId("given-net").hidden = !isShown;
  if (isShown) editor.show(given);
}

function followCamera() {
  if (!state.status.camera || state.status.camera === camera) return;
  camera = state.status.camera;
  if (camera === "none") byId("given").toggleAttribute("open", true);
  byId("run-camera-card").hidden = camera === "none";
}

// Once the robot has turned the cube, the same text would send it wrong.
function forgetTurnedCube() {
  const { serial, solution } = state.attempt ?? {};
  if (solution === undefined || serial === kept("turned")) return;
  keep("turned", serial);
  fieldById("given-text").value = "";
  photos.forget();
  setDraft(null);
}

/** Wires up the panel. Call it once. */
export function setUpGiven() {
  update({ given: kept("given") });
  drawDraft();
  byId("given-text").addEventListener("input", drawDraft);
  byId("run-puzzle").addEventListener("change", () => photos.forget());
  watch(["status"], followCamera);
  watch(["attempt"], forgetTurnedCube);
}
