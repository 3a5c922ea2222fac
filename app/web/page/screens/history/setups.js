// The History screen's set-ups: their table and plot, the comparison of two, and the sweep.
import { callWithoutSession } from "../../connection.js";
import { byId, fieldById, html, onActivate, runAndShowErrors, setText } from "../../dom.js";
import { formatSeconds } from "../../format.js";
import { runCommand } from "../../robot.js";
import { Latest, state, update, watch } from "../../store.js";
import { setupsChart } from "./setups_chart.js";

/** @typedef {import("../../store.js").Message} Message */
/** @typedef {{ key: string, format: (value: number) => string, unit: string }} Quantity */

const TIME = { key: "time_ms", format: formatSeconds, unit: " s" };
const FAILURES = {
  key: "failure_rate",
  format: (/** @type {number} */ rate) => (100 * rate).toFixed(0),
  unit: "%",
};
const COMPARED = ["compare-first", "compare-second"];
/** @type {Record<string, string>} */
const USUAL_VALUES = { speeds: "60, 80, 100", tolerances: "0, 50, 100" };

const latest = new Latest();

/**
 * Gives a <select> a choice for each set-up, and then the further ones. It is left alone if it has
 * those already, since the user may have it open.
 * @param {string} id
 * @param {Message[]} setups
 * @param {string[][]} further Each is a value and its text.
 */
export function fillChoices(id, setups, further = []) {
  const choices = [...setups.map((each) => [`${each.id}`, `${each.id}: ${each.name}`]), ...further];
  if (byId(id).textContent === choices.map(([, text]) => text).join("")) return;
  byId(id).replaceChildren(...choices.map(([value, text]) => html("option", { value }, text)));
}

// A sweep of a real robot's speed has two kinds, so only twins and real robots are kept apart.
function shownSetups() {
  const { kind = "", puzzle } = state.history ?? {};
  return state.setups.filter(
    (each) =>
      each.puzzle === puzzle && each.kind.startsWith("simulated") === kind.startsWith("simulated"),
  );
}

/**
 * Returns an estimate, and its interval in small print.
 * @param {Message} figures
 * @param {Quantity} quantity
 */
function estimateElements(figures, { key, format, unit }) {
  if (!figures[key]) return ["–"];
  const { value, low, high } = figures[key];
  /** @param {number} number */
  const text = (number) => `${number < 0 ? "−" : ""}${format(Math.abs(number))}`;
  const interval = low === null ? "" : `${text(low)} to ${text(high)}`;
  return [`${text(value)}${unit} `, html("small", { class: "interval" }, interval)];
}

function drawSetups() {
  const setups = shownSetups();
  byId("setups").replaceChildren(
    ...setups.map((setup) => {
      const cells = [
        [`${setup.id}: ${setup.name} `, html("small", {}, setup.kind)],
        [`${setup.solved}/${setup.attempts}`],
        estimateElements(setup, TIME),
        estimateElements(setup, FAILURES),
      ];
      return html("tr", {}, ...cells.map((cell) => html("td", {}, ...cell)));
    }),
  );
  byId("setups-chart").replaceChildren(...setupsChart(setups, byId("setups-chart").clientWidth));
}

// Until the user chooses, the two newest set-ups are compared.
function comparedIds() {
  const ids = shownSetups().map((setup) => setup.id);
  const isChosen = state.compared.length && state.compared.every((id) => ids.includes(id));
  return isChosen ? state.compared : ids.slice(-2);
}

async function fetchComparison() {
  const signal = latest.begin();
  const ids = comparedIds();
  COMPARED.forEach((id, i) => {
    fillChoices(id, shownSetups());
    fieldById(id).value = `${ids[i]}`;
  });
  const shown = state.comparison?.setups.map((/** @type {Message} */ setup) => setup.id);
  if (`${shown}` !== `${ids}`) update({ comparison: null });
  if (new Set(ids).size === 2 && state.isConnected)
    update({ comparison: await callWithoutSession("history", { compare: `${ids}` }, signal) });
}

/**
 * @param {Message} comparison
 * @param {string} title
 * @param {Quantity} quantity
 * @param {string[]} words That say that the second set-up has less of it, and more.
 */
function verdictElement({ setups, difference }, title, quantity, [less, more]) {
  const { value, low = null, clear } = difference[quantity.key] ?? {};
  const doubt = low === null ? "There are too few attempts to tell." : "This could be chance.";
  return html(
    "p",
    {},
    `${title}, the second less the first: `,
    ...estimateElements(difference, quantity),
    html("br"),
    html("strong", {}, clear ? `Set-up ${setups[1].id} ${value < 0 ? less : more}.` : doubt),
  );
}

function drawComparison() {
  const { comparison } = state;
  byId("comparison").replaceChildren(
    ...(comparison
      ? [
          verdictElement(comparison, "Mean time", TIME, ["is faster", "is slower"]),
          verdictElement(comparison, "Failures", FAILURES, ["fails less", "fails more"]),
        ]
      : [html("p", { class: "hint" }, "This needs two different set-ups.")]),
  );
}

/** @param {Message} options */
async function sweep(options) {
  const { value: label } = fieldById("sweep-label");
  update({ historyFilter: {} });
  await runCommand("sweep", {
    [fieldById("sweep-of").value]: fieldById("sweep-values").value,
    count: Number(fieldById("sweep-count").value),
    label,
    ...options,
  });
}

function drawSweepProgress() {
  const { sweep: step, done, count, finishing } = state.series ?? {};
  const words = step && `${step.of} ${step.value}% (${step.index} of ${step.count})`;
  setText(byId("sweep-progress"), step ? `${words} · ${done} of ${count} done` : "");
  byId("sweep-finish").ariaDisabled = `${!step || !!finishing}`;
}

/** Wires up the set-ups, the comparison and the sweep. Call it once. */
export function setUpSetups() {
  for (const id of COMPARED)
    byId(id).addEventListener("change", () =>
      update({ compared: COMPARED.map((each) => Number(fieldById(each).value)) }),
    );
  byId("sweep-of").addEventListener("change", () => {
    fieldById("sweep-values").value = USUAL_VALUES[fieldById("sweep-of").value];
  });
  onActivate(byId("sweep"), sweep);
  onActivate(byId("sweep-finish"), () => callWithoutSession("finish"));
  addEventListener("resize", drawSetups);
  watch(["history", "setups"], drawSetups);
  watch(["history", "setups", "compared", "isConnected"], () => runAndShowErrors(fetchComparison));
  watch(["comparison"], drawComparison);
  watch(["series"], drawSweepProgress);
}
