// Puts what each step of calibration found into sentences and tables.
import { html } from "../../dom.js";
import { capitalise } from "../../format.js";

/** @typedef {import("../../store.js").Message} Message */
/** @typedef {[string, (row: Message) => string | number | undefined]} Column A heading and a cell. */

/** @type {Record<string, string>} */
const SIDES = { U: "top", R: "right", F: "front", D: "bottom", L: "left", B: "back" };
/** @type {Record<string, string>} */
const SPEED_LIMITS = {
  "lost steps": "It lost steps when faster",
  "the ceiling": "The ceiling",
  "not tried": "Not tried",
};
/** @type {Record<string, string>} */
const OVERLAPS = {
  turn: "The next move may start when a turn is within",
  reverse: "In a reverse cut, the next move may start when a turn is within",
  slide: "The next move may start when a slide is within",
};

/** @param {number} value */
function rounded(value) {
  return Number(value.toFixed(2));
}

/** @param {string} text @param {string} style */
function sentence(text, style = "") {
  return html("p", { class: style }, `${capitalise(text)}.`);
}

/** @param {string} name That of its section in the rig file, such as "camera left". */
function cameraName(name) {
  return name === "camera" ? "the camera" : name;
}

/** @param {string | undefined} advice */
function adviceSentences(advice) {
  return advice ? [sentence(advice, "advice")] : [];
}

/**
 * Returns a table with a row for each motor whose name starts with `part`, or none if there is no
 * such motor.
 * @param {Message} found
 * @param {string} part
 * @param {Column[]} columns
 */
function motorTables(found, part, columns) {
  const entries = Object.entries(found).filter(([name]) => name.startsWith(`${part} `));
  const headings = [capitalise(part), ...columns.map(([heading]) => heading)];
  const rows = entries.map(([name, motor]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name.slice(part.length + 1)),
      ...columns.map(([, cell]) => html("td", {}, `${cell(motor) ?? "–"}`)),
    ),
  );
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  return rows.length ? [html("div", { class: "scroll" }, html("table", {}, head, ...rows))] : [];
}

/** @param {Message} found */
function motors(found) {
  /** @type {Column} */
  const direction = ["Direction", (motor) => (motor.reversed ? "Reversed" : "As wired")];
  /** @param {string} key @returns {Column[1]} */
  const amount = (key) => (motor) => `${motor[key]} ${motor.unit === "steps" ? "steps" : "µs"}`;
  return [
    ...motorTables(found, "wrist", [
      direction,
      ["One turn", amount("steps_per_turn")],
      ["Home offset", amount("home_offset")],
      ["Backlash", amount("backlash")],
      ["Overshoot", amount("overshoot")],
    ]),
    ...motorTables(found, "slide", [
      direction,
      ["Positions, from clear to deepest", (motor) => `${motor.depths.join(", ")} ${motor.unit}`],
    ]),
  ];
}

/** @param {[string, Message]} entry A face's letter, and how the camera sees it. */
function faceClause([face, { stickers, turned_degrees: degrees, mirrored }]) {
  const remarks = [degrees && `turned by ${degrees}°`, mirrored && "mirrored"].filter(Boolean);
  const how = remarks.length ? ` (${remarks.join(" and ")})` : "";
  return `${stickers} stickers of the ${SIDES[face]} face${how}`;
}

/** @param {Message} found */
function cameras(found) {
  return Object.entries(found).flatMap(([name, camera]) => [
    sentence(
      `${cameraName(name)} sees ${Object.entries(camera.faces).map(faceClause).join(", ")}. ` +
        `The fingers can hide ${camera.behind_fingers || "none"} of them`,
    ),
    sentence(
      `Its exposure is ${camera.exposure_ms} ms, at a gain of ${rounded(camera.gain)}. ` +
        `Its white balance multiplies red by ${rounded(camera.red_gain)}, and blue by ` +
        `${rounded(camera.blue_gain)}` +
        (camera.focus_dioptres
          ? `. It is focused at ${Math.round(100 / camera.focus_dioptres)} cm`
          : ""),
    ),
    ...adviceSentences(camera.advice),
  ]);
}

/** @param {Message} found */
function colours({ verdict, closest, sticker, camera, separation, advice }) {
  return [
    sentence(`The light is ${verdict}`, `verdict ${verdict}`),
    sentence(
      `${closest.join(" and ")} are the hardest to tell apart, where ${cameraName(camera)} sees the ` +
        `${SIDES[sticker[0]]} face. They differ by ${separation.toFixed(1)} times the camera's noise`,
    ),
    ...adviceSentences(advice),
  ];
}

/** @param {Message} found */
function speeds(found) {
  /** @type {Column[]} */
  const columns = [
    ["Speed", (motor) => `${motor.speed} ${motor.limit ? "steps" : "µs"}/s`],
    ["Acceleration", (motor) => motor.acceleration && `${motor.acceleration} steps/s²`],
    ["What limits it", (motor) => SPEED_LIMITS[motor.limit]],
  ];
  return [
    ...motorTables(found, "wrist", columns),
    ...motorTables(found, "slide", columns),
    sentence(`The motors were tried ${found.with_cube ? "with" : "without"} a cube`),
  ];
}

/** @param {Message} found */
function settling(found) {
  return Object.entries(found).map(([name, { settle_ms: ms }]) =>
    sentence(
      `The picture of ${cameraName(name)} is sharp ` +
        `${ms ? `${ms} ms after` : "as soon as"} a motion ends`,
    ),
  );
}

/** @param {Message} found */
function overlap(found) {
  return Object.entries(found).map(([kind, { degrees, percent, fault_at: faultAt }]) => {
    const unit = kind === "slide" ? "%" : "°";
    const limit = faultAt ? `A fault came at ${faultAt}${unit}` : "The ceiling was the only limit";
    return sentence(`${OVERLAPS[kind]} ${degrees ?? percent}${unit} of its end. ${limit}`);
  });
}

/** @type {Record<string, (found: Message) => HTMLElement[]>} */
const DESCRIBERS = { motors, camera: cameras, colours, speed: speeds, settling, overlap };

/**
 * Returns the elements that tell what a step found.
 * @param {string} step
 * @param {Message} found As the command `calibrate` gives it. It is empty in an old calibration.
 */
export function describeFindings(step, found) {
  if (Object.keys(found).length) return DESCRIBERS[step](found);
  return [sentence("Its results are in use. Run it again to see what it finds", "hint")];
}
