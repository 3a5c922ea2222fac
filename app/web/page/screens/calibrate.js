// The Calibrate screen: the guided steps and their results. Their questions come as prompts.
import { callWithoutSession } from "../connection.js";
import { button, byId, fieldById, html, onActivate, runAndShowErrors } from "../dom.js";
import { on } from "../events.js";
import { capitalise } from "../format.js";
import { runCommand, updateControls } from "../robot.js";
import { state, watch } from "../store.js";
import { showCameras } from "../view/camera.js";

/** @typedef {import("../store.js").Message} Message */

const LOG_LINES_MAX = 200;
const STEPS = {
  motors: "Directions, steps, slack and depth stops, set by nudging",
  camera: "Exposure, focus, where the stickers are and what hides them",
  colours: "This cube under this light",
  speed: "As fast as the motors go without losing steps",
  settling: "How soon after a motion a picture is sharp",
  overlap: "How early the next move may start. The cube will jam, so stay by the robot",
};

/** @param {Message} params */
function calibrate(params) {
  return runCommand("calibrate", {
    mains: fieldById("mains").value,
    ceiling: Number(fieldById("ceiling").value),
    ...params,
  });
}

/**
 * Returns the overlap step's ceilings that the user has typed. An empty field gives none.
 * @returns {Message}
 */
function overlapCeilings() {
  return Object.fromEntries(
    ["turn-ceiling", "slide-ceiling"]
      .filter((name) => fieldById(name).value)
      .map((name) => [name, Number(fieldById(name).value)]),
  );
}

/**
 * Returns any JSON value as short text.
 * @param {unknown} value
 * @returns {string}
 */
function describe(value) {
  if (Array.isArray(value)) return value.map(describe).join(" ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return `${Math.round(100 * value) / 100}`;
  if (!value || typeof value !== "object") return `${value}`;
  return Object.entries(value)
    .map(([name, part]) => {
      const text = part?.constructor === Object ? `(${describe(part)})` : describe(part);
      return `${name.replaceAll("_", " ")} ${text}`;
    })
    .join(", ");
}

/**
 * Marks a step as done, and lists what it found.
 * @param {Message} result
 */
function showResult({ step, found }) {
  const item = byId(`step-${step}`);
  const rows = Object.entries(found)
    .filter(([name]) => name !== "plot")
    .map(([name, value]) =>
      html(
        "tr",
        {},
        html("th", {}, capitalise(name.replaceAll("_", " "))),
        html("td", {}, describe(value)),
      ),
    );
  item.className = "done";
  item.getElementsByClassName("mark")[0].textContent = "✓";
  item.querySelector("details")?.remove();
  item.append(
    html(
      "details",
      JSON.stringify(found).includes('"advice"') ? { open: "" } : {},
      html("summary", { class: "hint" }, "What it found"),
      html("table", {}, ...rows),
    ),
  );
  if (step === "colours") runAndShowErrors(showPlot);
}

async function showPlot() {
  const plot = await callWithoutSession("colour-plot");
  byId("no-plot").hidden = Boolean(plot);
  byId("plot").hidden = !plot;
  if (plot) byId("plot").setAttribute("src", `data:image/png;base64,${plot.png}`);
}

/** @param {string} text */
function log(text) {
  const list = byId("calibrate-log");
  list.append(html("li", {}, capitalise(text)));
  if (list.childElementCount > LOG_LINES_MAX) list.firstElementChild?.remove();
  list.scrollTop = list.scrollHeight;
}

/** Builds the Calibrate screen, and wires it up. Call it once. */
export function setUpCalibrate() {
  byId("steps").append(
    ...Object.entries(STEPS).map(([step, purpose], index) =>
      html(
        "li",
        { id: `step-${step}` },
        html(
          "div",
          { class: "row" },
          html("span", { class: "mark" }, `${index + 1}`),
          html(
            "div",
            { class: "grow" },
            html("h2", {}, capitalise(step)),
            html("p", { class: "hint" }, purpose),
          ),
          button("Run", () => calibrate({ step, ...(step === "overlap" && overlapCeilings()) }), {
            "data-idle": "",
            "aria-label": `Calibrate ${step}`,
          }),
        ),
      ),
    ),
  );
  byId("step-overlap").append(byId("overlap-options"));
  onActivate(byId("forget-overlap"), () => calibrate({ step: "overlap", forget: true }));
  updateControls();
  onActivate(byId("calibrate-all"), () => calibrate({}));
  showCameras(byId("calibrate-camera"), true);
  on("doing", (event) => log(event.message));
  on("result", (event) => event.result.step && showResult(event.result));
  on(
    "end",
    (event) => event.method === "calibrate" && log(event.error?.message ?? "Calibration is done."),
  );
  watch(
    ["isConnected", "screen"],
    () => state.isConnected && state.screen === "calibrate" && runAndShowErrors(showPlot),
  );
}
