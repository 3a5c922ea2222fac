// The charts of times, of where the time goes, and of one attempt's motions.
import { html, svg } from "../../dom.js";
import { formatSeconds } from "../../format.js";

/** @typedef {import("../../store.js").Message} Message */

const [TURNING, SLIDING, MUTED] = ["turning", "sliding", "muted"].map((name) => `var(--${name})`);
const AVERAGES = [
  ["average_of_5", "average of 5", TURNING],
  ["average_of_12", "average of 12", "var(--good)"],
];

/** @param {string[][]} entries Each is a text and a colour. */
function legend(entries) {
  return html(
    "p",
    { class: "row legend" },
    ...entries.map(([text, colour]) => {
      const swatch = html("i");
      swatch.style.background = colour;
      return html("span", {}, swatch, text);
    }),
  );
}

/**
 * Returns the elements of a chart of the attempts' times and averages. `onChoose` gets the id of an
 * attempt that is clicked.
 * @param {Message[]} records
 * @param {number} width
 * @param {(id: number) => void} onChoose
 */
export function timesChart(records, width, onChoose) {
  const times = records.filter((record) => record.solved).map((record) => record.ms.total);
  if (!times.length)
    return [html("p", { class: "hint" }, "No attempt of this set-up has a time yet.")];
  const [height, left, top] = [220, 52, 24];
  const spread = Math.max(200, Math.max(...times) - Math.min(...times));
  const least = Math.min(...times) - spread / 10;
  /** @param {number} index */
  const x = (index) => left + ((index + 0.5) / records.length) * (width - left);
  /** @param {number} ms */
  const y = (ms) => height - 8 - ((ms - least) / (1.2 * spread)) * (height - 8 - top);
  const chart = svg("svg", {
    class: "chart",
    width,
    height,
    role: "img",
    "aria-label": `The last ${records.length} times, in seconds`,
  });
  for (let rule = 0; rule <= 4; rule++) {
    const ms = least + rule * 0.3 * spread;
    chart.append(
      svg("line", { class: "rule", x1: left, x2: width, y1: y(ms), y2: y(ms) }),
      svg("text", { x: left - 8, y: y(ms) + 4, "text-anchor": "end" }, formatSeconds(ms)),
    );
  }
  for (const [key, , stroke] of AVERAGES) {
    const parts = records.map((record, i) =>
      typeof record[key] !== "number"
        ? ""
        : `${typeof records[i - 1]?.[key] === "number" ? "L" : "M"}${x(i)},${y(record[key])}`,
    );
    chart.append(svg("path", { d: parts.join(""), stroke }));
  }
  records.forEach(({ id, solved, ms }, i) => {
    const dot = svg(
      "circle",
      {
        cx: x(i),
        cy: solved ? y(ms.total) : 8,
        r: records.length > 60 ? 3 : 4.5,
        fill: solved ? SLIDING : "var(--bad)",
      },
      svg("title", {}, `Attempt ${id}: ${solved ? `${formatSeconds(ms.total)} s` : "DNF"}`),
    );
    chart.appendChild(dot).addEventListener("click", () => onChoose(id));
  });
  return [
    chart,
    legend([
      ["attempt", SLIDING],
      ...AVERAGES.map((each) => each.slice(1)),
      ["DNF, above the scale", "var(--bad)"],
    ]),
  ];
}

/**
 * Returns the elements of two bars that divide the mean time: by step, and by what the arms do.
 * There are none without a mean.
 * @param {Message | null} mean
 */
export function sharesChart(mean) {
  if (!mean) return [];
  const still = Math.max(0, mean.total - mean.turning - mean.sliding);
  /** @type {[string, number, string][][]} */
  const bars = [
    [
      ["scan", mean.scan, "#9a6cf0"],
      ["think", mean.think, "#e2558f"],
      ["move", mean.move, "#19a394"],
    ],
    [
      ["turning", mean.turning, TURNING],
      ["sliding", mean.sliding, SLIDING],
      ["arms still", still, MUTED],
    ],
  ];
  return bars.flatMap((parts) => [
    html(
      "div",
      { class: "shares" },
      ...parts.map(([, ms, colour]) => {
        const part = html("span");
        Object.assign(part.style, { flex: `${ms}`, background: colour });
        return part;
      }),
    ),
    legend(parts.map(([name, ms, colour]) => [`${name} ${formatSeconds(ms)} s`, colour])),
  ]);
}

/**
 * Returns the time at which each group was planned to start. The scan waits for frames, so its
 * groups are planned from when they began. Those of the solution are planned to follow each other,
 * and to overlap as far as they did.
 * @param {Message} record
 */
function plannedStarts({ groups, ms }) {
  let next = NaN;
  let settled = 0; // when the group before had really ended and settled
  return groups.map((/** @type {Message} */ group) => {
    const overlap = Math.max(0, settled - group.at);
    const at = Number.isNaN(next) ? group.at : next - overlap;
    const length = group.planned_ms + group.settle_ms;
    settled = group.at + length;
    if (group.at + 1 >= ms.scan + ms.think) next = at + length;
    return at;
  });
}

/**
 * Returns the elements of a chart of one attempt's groups, as planned and as they ran, with a lane
 * for each arm. The record must be a full one, with its groups.
 * @param {Message} record
 * @param {number} leastWidth
 */
export function timelineChart(record, leastWidth) {
  /** @type {Message[]} */
  const groups = record.groups ?? [];
  if (!groups.length) return [];
  const arms = [..."RLFBUD"].filter((arm) =>
    groups.some((group) =>
      group.actions.some((/** @type {Message} */ action) => action.arm === arm),
    ),
  );
  const lanes = ["planned", "actual", ...arms];
  const [left, laneHeight] = [58, 20];
  const width = Math.max(leastWidth, record.ms.total / 25);
  const scale = (width - left - 16) / record.ms.total;
  const chart = svg("svg", {
    class: "chart",
    width,
    height: laneHeight * (lanes.length + 1),
    role: "img",
    "aria-label": "Each group of actions, as planned and as it ran",
  });
  const barHeight = (laneHeight - 4) / 2; // turns are above slides, since the two may overlap
  /** @param {string} name @param {number} at @param {number} ms @param {Message} action */
  const bar = (name, at, ms, action) =>
    chart.append(
      svg("rect", {
        x: left + at * scale,
        y: laneHeight * lanes.indexOf(name) + ("slide" in action ? barHeight : 0),
        width: Math.max(0.5, ms * scale - 0.5),
        height: barHeight,
        fill: "slide" in action ? SLIDING : TURNING,
      }),
    );
  lanes.forEach((name, i) => chart.append(svg("text", { x: 0, y: laneHeight * i + 12 }, name)));
  for (let at = 0; at <= record.ms.total; at += 2000)
    chart.append(
      svg(
        "text",
        { x: left + at * scale, y: laneHeight * lanes.length + 12, "text-anchor": "middle" },
        `${at / 1000} s`,
      ),
    );
  const starts = plannedStarts(record);
  groups.forEach(({ at, planned_ms: planned, actual_ms: actual, actions }, i) => {
    const stretch = ((100 / record.speed) * actual) / planned;
    bar("planned", starts[i], planned, actions[0]);
    bar("actual", at, actual, actions[0]);
    for (const action of actions)
      bar(action.arm, at + stretch * action.delay_ms, stretch * action.ms, action);
  });
  return [
    chart,
    legend([
      ["turn", TURNING],
      ["slide", SLIDING],
    ]),
  ];
}
