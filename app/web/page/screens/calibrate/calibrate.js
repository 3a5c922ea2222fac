// The Calibrate screen: the guided steps and their results. Their questions come as prompts.
//
// The service keeps what each step found, and says which of the results are in use.
import { callWithoutSession } from "../../connection.js";
import { button, byId, fieldById, html, onActivate, runAndShowErrors, setText } from "../../dom.js";
import { on } from "../../events.js";
import { ServiceError } from "../../failure.js";
import { capitalise } from "../../format.js";
import { runCommand, updateControls } from "../../robot.js";
import { Latest, state, update, watch } from "../../store.js";
import { showCameras } from "../../view/camera.js";
import { describeFindings } from "./findings.js";

/** @typedef {import("../../store.js").Message} Message */

const LOG_LINES_MAX = 200;
/** @type {Intl.DateTimeFormatOptions} */
const TIME_FORMAT = { dateStyle: "medium", timeStyle: "short" };
const STEPS = {
  motors: "Directions, steps, slack and depth stops, set by nudging",
  camera: "Exposure, focus, where the stickers are and what hides them",
  colours: "This cube under this light",
  speed: "As fast as the motors go without losing steps",
  settling: "How soon after a motion a picture is sharp",
  overlap: "How early the next move may start. The cube will jam, so stay by the robot",
};
/** @type {Record<string, string>} By the last change, if that is no step: what takes it back. */
const UNDO_TEXTS = { adopt: "Undo the adoption", undo: "Redo what was undone" };

const [latestFindings, latestPlot] = [new Latest(), new Latest()];

/** @param {Message} params */
function calibrate(params) {
  return runCommand("calibrate", {
    mains: fieldById("mains").value,
    ceiling: Number(fieldById("ceiling").value),
    ...params,
  });
}

/** Runs the overlap step with the ceilings that the user has typed. An empty field gives none. */
function calibrateOverlap() {
  const typed = ["turn-ceiling", "slide-ceiling"].filter((name) => fieldById(name).value);
  if (!typed.length) {
    byId("turn-ceiling").focus();
    throw new Error("type a ceiling first: the widest tolerance that the robot may try");
  }
  const ceilings = typed.map((name) => [name, Number(fieldById(name).value)]);
  return calibrate({ step: "overlap", ...Object.fromEntries(ceilings) });
}

/** @param {[string, string]} entry A step's name and its purpose. */
function stepItem([step, purpose]) {
  const run = () => (step === "overlap" ? calibrateOverlap() : calibrate({ step }));
  return html(
    "li",
    { id: `step-${step}` },
    html(
      "div",
      { class: "row" },
      html("span", { id: `mark-${step}`, class: "mark" }),
      html(
        "div",
        { class: "grow" },
        html("h2", {}, capitalise(step)),
        html("p", { class: "hint" }, purpose),
      ),
      button("Run", run, { "data-idle": "", "aria-label": `Calibrate ${step}` }),
    ),
    html("div", { id: `findings-${step}`, class: "findings" }),
  );
}

/** @param {string} step @param {number} index */
function drawStep(step, index) {
  const result = state.findings?.steps[step];
  const time = result?.at && new Date(result.at).toLocaleString([], TIME_FORMAT);
  byId(`step-${step}`).classList.toggle("done", Boolean(result));
  setText(byId(`mark-${step}`), result ? "✓" : `${index + 1}`);
  byId(`findings-${step}`).replaceChildren(
    ...(result ? describeFindings(step, result.found) : []),
    ...(time ? [html("small", {}, `Measured on ${time}`)] : []),
  );
}

function drawFindings() {
  const { steps = {}, undo = "", solves = 0 } = state.findings ?? {};
  Object.keys(STEPS).forEach(drawStep);
  byId("forget-overlap").hidden = !steps.overlap;
  byId("undo-grid").hidden = undo !== "grid";
  byId("undo-calibration").hidden = !undo || undo === "grid";
  setText(byId("undo-calibration"), UNDO_TEXTS[undo] ?? `Undo ${capitalise(undo)}`);
  byId("learnt").hidden = !solves;
  setText(byId("learnt-count"), `The cameras have also learnt from ${solves} pictures of solves.`);
}

function isInSight() {
  return state.isConnected && state.screen === "calibrate";
}

async function drawPlot() {
  if (!isInSight()) return;
  const signal = latestPlot.begin();
  const hasColours = state.findings?.steps.colours;
  const plot = hasColours && (await callWithoutSession("colour-plot", {}, signal));
  byId("no-plot").hidden = Boolean(plot);
  byId("plot").hidden = !plot;
  if (plot) byId("plot").setAttribute("src", `data:image/png;base64,${plot.png}`);
}

async function fetchFindings() {
  if (!isInSight()) return;
  update({ findings: await callWithoutSession("findings", {}, latestFindings.begin()) });
}

/** @param {string} text */
function log(text) {
  const list = byId("calibrate-log");
  list.append(html("li", {}, capitalise(text)));
  if (list.childElementCount > LOG_LINES_MAX) list.firstElementChild?.remove();
  list.scrollTop = list.scrollHeight;
}

/** Returns what calibration is doing or how it ended, also if this tab has missed its events. */
function describeProgress() {
  const { command, ended } = state;
  if (command?.method === "calibrate") return command.doing ?? "Starting";
  if (ended?.method !== "calibrate") return "No step is running.";
  return ended.error ? new ServiceError(ended).message : "Calibration is done.";
}

/** Builds the Calibrate screen, and wires it up. Call it once. */
export function setUpCalibrate() {
  byId("steps").append(...Object.entries(STEPS).map(stepItem));
  byId("step-overlap").append(byId("overlap-options"));
  updateControls();
  onActivate(byId("calibrate-all"), () => calibrate({}));
  onActivate(byId("forget-overlap"), () => calibrate({ step: "overlap", forget: true }));
  onActivate(byId("forget-solves"), () => calibrate({ "forget-solves": true }));
  for (const id of ["undo-grid", "undo-calibration"])
    onActivate(byId(id), () => calibrate({ undo: true }));
  showCameras(byId("calibrate-camera"), true);
  on("doing", (event) => log(event.message));
  watch(["command", "ended"], () => setText(byId("calibrate-now"), capitalise(describeProgress())));
  watch(["isConnected", "screen", "command", "ended"], () => runAndShowErrors(fetchFindings));
  watch(["findings"], drawFindings);
  watch(["isConnected", "screen", "findings", "ended"], () => runAndShowErrors(drawPlot));
}
