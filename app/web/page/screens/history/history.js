// The History screen: its selectors, and the times, averages and attempts that they select.
import { callWithoutSession } from "../../connection.js";
import {
  button,
  byId,
  fieldById,
  html,
  onActivate,
  runAndShowErrors,
  setText,
  statTile,
} from "../../dom.js";
import { on } from "../../events.js";
import { formatSeconds, formatTime } from "../../format.js";
import { keep, kept, Latest, state, update, watch } from "../../store.js";
import { openAttempt, revealAttempt, setUpAttempt } from "./attempt.js";
import { sharesChart, timesChart } from "./charts.js";
import { downloadAttempts } from "./downloads.js";
import { fillChoices, setUpSetups } from "./setups.js";

/** @typedef {import("../../store.js").Message} Message */

const ATTEMPTS_LISTED = 200;
const ALL_SETUPS = "all";

const latest = new Latest();

async function fetchHistory() {
  const signal = latest.begin();
  if (state.screen !== "history") update({ history: null });
  if (state.screen !== "history" || !state.isConnected) return;
  const { setups } = await callWithoutSession("history", { setups: true }, signal);
  const filter = { ...state.historyFilter, last: ATTEMPTS_LISTED };
  // A set-up goes when its last attempt gets another label.
  if (!setups.some((/** @type {Message} */ { id }) => id === state.historyFilter.setup))
    Reflect.deleteProperty(filter, "setup");
  const history = await callWithoutSession("history", filter, signal);
  const isArriving = !state.history;
  update({ history, setups });
  if (isArriving && state.subject) revealAttempt();
}

function drawSelectors() {
  if (!state.history) return;
  const { kind, puzzle, setup } = state.history;
  fieldById("kind").value = kind;
  fieldById("history-puzzle").value = puzzle;
  const fitting = state.setups.filter((each) => each.kind === kind && each.puzzle === puzzle);
  fillChoices("history-setup", fitting, [[ALL_SETUPS, "All set-ups together"]]);
  fieldById("history-setup").value = setup?.id ?? ALL_SETUPS;
}

/** @param {Event} event */
function takeSelectors({ target }) {
  /** @type {Message} */
  const filter = { kind: fieldById("kind").value, puzzle: fieldById("history-puzzle").value };
  const { value } = fieldById("history-setup");
  if (target === byId("history-setup"))
    Object.assign(filter, value === ALL_SETUPS ? { "all-setups": true } : { setup: Number(value) });
  location.replace("#history");
  update({ historyFilter: filter });
}

function drawFigures() {
  const { average_of_5: five, average_of_12: twelve, ...figures } = state.history ?? {};
  const { best, overall_best: overall, not_counted: uncounted } = figures;
  byId("figures").replaceChildren(
    statTile("Solved", `${figures.solved ?? 0}/${figures.attempts ?? 0}`),
    statTile("Best", formatTime(best?.ms)),
    statTile("Mean", formatTime(figures.mean_ms?.total)),
    statTile("Ao5", formatTime(five?.current)),
    statTile("Best ao5", formatTime(five?.best)),
    statTile("Ao12", formatTime(twelve?.current)),
    statTile("Best ao12", formatTime(twelve?.best)),
    statTile("Best of all", formatTime(overall?.ms)),
  );
  const verb = uncounted === 1 ? "attempt does" : "attempts do";
  setText(byId("uncounted"), uncounted ? `${uncounted} more ${verb} not count.` : "");
  byId("shares").replaceChildren(...sharesChart(figures.mean_ms));
}

function drawChart() {
  const container = byId("times-chart");
  if (!state.history) return;
  const counted = state.history.last.filter((/** @type {Message} */ record) => record.counts);
  container.replaceChildren(...timesChart(counted, container.clientWidth, openAttempt));
}

/** @param {Message} record */
function rowOf({ id, solved, ms, length, armed_at: at, counts, excluded, note }) {
  const when = new Date(at).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const time = html(counts ? "span" : "s", {}, solved ? formatSeconds(ms.total) : "DNF");
  const remark = counts ? (note ?? "") : excluded ? "excluded" : "not scrambled";
  const cells = [
    [button(`${id}`, () => openAttempt(id), { "aria-label": `Show attempt ${id}` })],
    [time, html("small", { class: "remark" }, remark)],
    [`${length || ""}`],
    [when],
  ];
  return html("tr", {}, ...cells.map((cell) => html("td", {}, ...cell)));
}

function markOpenRow() {
  for (const each of byId("attempts").querySelectorAll("button"))
    each.ariaPressed = `${each.textContent === `${state.openId}`}`;
}

function drawList() {
  byId("attempts").replaceChildren(...(state.history?.last ?? []).map(rowOf).reverse());
  markOpenRow();
}

/** @param {"csv" | "json"} format */
function exportAttempts(format) {
  const { kind, puzzle, setup } = state.history ?? {};
  const isWhole = fieldById("export-whole").checked;
  return downloadAttempts(format, isWhole ? {} : { kind, puzzle, setup: setup?.id });
}

/** Wires up the History screen. Call it once. */
export function setUpHistory() {
  update({ historyFilter: kept("historyFilter") ?? {} });
  setUpAttempt();
  setUpSetups();
  for (const id of ["kind", "history-puzzle", "history-setup"])
    byId(id).addEventListener("change", takeSelectors);
  onActivate(byId("export-csv"), () => exportAttempts("csv"));
  onActivate(byId("export-json"), () => exportAttempts("json"));
  addEventListener("resize", drawChart);
  on("amended", () => update({ amendments: state.amendments + 1 }));
  watch(["historyFilter"], () => keep("historyFilter", state.historyFilter));
  watch(["isConnected", "screen", "result", "ended", "amendments", "historyFilter"], () =>
    runAndShowErrors(fetchHistory),
  );
  watch(["history", "setups"], drawSelectors);
  for (const draw of [drawFigures, drawChart, drawList]) watch(["history"], draw);
  watch(["openId"], markOpenRow);
}
