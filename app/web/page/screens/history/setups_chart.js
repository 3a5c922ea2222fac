// The plot of set-ups: mean time against failure rate, each with its confidence interval.
import { html, svg } from "../../dom.js";
import { formatSeconds } from "../../format.js";

/** @typedef {import("../../store.js").Message} Message */

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [280, 52, 20, 28, 40];
const RULES = 4;

/**
 * Returns the runs of set-ups that differ only in this option, each in the order of its values.
 * @param {Message[]} setups
 * @param {"speed" | "tolerance"} option
 */
function sweepsOf(setups, option) {
  /** @type {Record<string, Message[]>} */
  const sweeps = {};
  for (const setup of setups.toSorted((one, other) => one[option] - other[option])) {
    const { rig, revision, label, kind, speed, tolerance } = setup;
    const fixed = option === "speed" ? tolerance : speed;
    const key = JSON.stringify([rig, revision, label, kind.endsWith("unconfirmed"), fixed]);
    (sweeps[key] ??= []).push(setup);
  }
  return Object.values(sweeps).filter((run) => new Set(run.map((each) => each[option])).size > 1);
}

/**
 * Returns the elements of the plot.
 * @param {Message[]} allSetups Those with no solved attempt are left out.
 * @param {number} width
 */
export function setupsChart(allSetups, width) {
  const setups = allSetups.filter((setup) => setup.time_ms);
  if (!setups.length) return [html("p", { class: "hint" }, "No set-up has a time yet.")];
  // The means set the scale. Two attempts can give an interval that is far wider.
  const means = setups.map((setup) => setup.time_ms.value);
  const margin = Math.max(Math.max(...means) - Math.min(...means), Math.max(...means) / 5) / 4;
  const [least, most] = [Math.max(0, Math.min(...means) - margin), Math.max(...means) + margin];
  const mostRate = Math.ceil(5 * Math.max(...setups.map((each) => each.failure_rate.high))) / 5;
  /** @param {number} rate */
  const x = (rate) => LEFT + 8 + (rate / mostRate) * (width - LEFT - 8 - RIGHT);
  /** @param {number} ms */
  const y = (ms) =>
    TOP + Math.min(1, Math.max(0, (most - ms) / (most - least))) * (HEIGHT - TOP - BOTTOM);
  const chart = svg(
    "svg",
    { class: "chart", width, height: HEIGHT, role: "img", "aria-label": "Time against failures" },
    svg("text", { x: 0, y: 12 }, "Mean time, in seconds"),
    svg("text", { x: x(mostRate / 2), y: HEIGHT - 4, "text-anchor": "middle" }, "Failures"),
  );
  for (let rule = 0; rule <= RULES; rule++) {
    const [ms, rate] = [least + (rule / RULES) * (most - least), (rule / RULES) * mostRate];
    const below = { x: x(rate), y: HEIGHT - BOTTOM + 18, "text-anchor": "middle" };
    chart.append(
      svg("line", { class: "rule", x1: LEFT, x2: width, y1: y(ms), y2: y(ms) }),
      svg("text", { x: LEFT - 8, y: y(ms) + 4, "text-anchor": "end" }, formatSeconds(ms)),
      svg("text", below, `${Math.round(100 * rate)}%`),
    );
  }
  /** @param {Message} setup */
  const place = (setup) => `${x(setup.failure_rate.value)},${y(setup.time_ms.value)}`;
  for (const run of [...sweepsOf(setups, "speed"), ...sweepsOf(setups, "tolerance")])
    chart.append(svg("path", { class: "sweep", d: `M${run.map(place).join("L")}` }));
  for (const { id, name, speed, tolerance, time_ms: time, failure_rate: rate } of setups) {
    const [cx, cy] = [x(rate.value), y(time.value)];
    const across = `M${x(rate.low)},${cy}H${x(rate.high)}`;
    const upright = time.low === null ? "" : `M${cx},${y(time.low)}V${y(time.high)}`;
    const words = tolerance === 100 ? `${speed}% speed` : `${tolerance}% tolerance`;
    const side = cx > width / 2 ? -1 : 1;
    chart.append(
      svg("path", { class: "interval", d: across + upright }),
      svg("circle", { cx, cy, r: 5 }, svg("title", {}, `${id}: ${name}`)),
      svg(
        "text",
        { x: cx + 9 * side, y: cy - 6, class: "name", "text-anchor": side < 0 ? "end" : "start" },
        `${id}: ${words}`,
      ),
    );
  }
  return [chart];
}
