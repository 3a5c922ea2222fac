// The History screen: times and averages, and the list of attempts.
import { callWithoutSession } from "../connection.js";
import { button, byId, fieldById, html, onActivate, runAndShowErrors, statTile } from "../dom.js";
import { formatSeconds, formatTime } from "../format.js";
import { state, watch } from "../store.js";
import { sharesChart, timesChart } from "../view/charts.js";
import { hideAttempt, setUpAttempt, showAttempt } from "./attempt.js";

/** @typedef {import("../store.js").Message} Message */

const ATTEMPTS_LISTED = 200;

/** The kind and the puzzle to list. While it is empty, the service takes the latest attempt's. */
let filter = {};
/** @type {Message[]} */
let records = [];
let selectedId = 0;

/** @param {number} id */
async function selectAttempt(id) {
  selectedId = id;
  for (const each of byId("attempts").querySelectorAll("button"))
    each.ariaPressed = `${each.textContent === `${id}`}`;
  await showAttempt(id);
}

function drawChart() {
  const container = byId("times-chart");
  if (container.clientWidth)
    container.replaceChildren(
      ...timesChart(records, container.clientWidth, (id) =>
        runAndShowErrors(() => selectAttempt(id)),
      ),
    );
}

/** @param {Message} record */
function rowOf({ id, solved, ms, length, armed_at: at }) {
  const when = new Date(at).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const cells = [
    button(`${id}`, () => selectAttempt(id), {
      "aria-label": `Show attempt ${id}`,
      "aria-pressed": `${id === selectedId}`,
    }),
    solved ? formatSeconds(ms.total) : "DNF",
    `${length || ""}`,
    when,
  ];
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

async function refresh() {
  if (byId("history").hidden || !state.isConnected) return;
  const summary = await callWithoutSession("history", { last: ATTEMPTS_LISTED, ...filter });
  const { average_of_5: five, average_of_12: twelve } = summary;
  records = summary.last;
  fieldById("kind").value = summary.kind;
  fieldById("history-puzzle").value = summary.puzzle;
  byId("figures").replaceChildren(
    statTile("Solved", `${summary.solved}/${summary.attempts}`),
    statTile("Best", formatTime(summary.best?.ms)),
    statTile("Mean", formatTime(summary.mean_ms?.total)),
    statTile("Ao5", formatTime(five?.current)),
    statTile("Best ao5", formatTime(five?.best)),
    statTile("Ao12", formatTime(twelve?.current)),
    statTile("Best ao12", formatTime(twelve?.best)),
  );
  drawChart();
  byId("shares").replaceChildren(...sharesChart(summary.mean_ms));
  byId("attempts").replaceChildren(...records.map(rowOf).reverse());
  if (!records.length) {
    selectedId = 0;
    hideAttempt();
  } else if (!records.some((record) => record.id === selectedId)) {
    await selectAttempt(records[records.length - 1].id);
  }
}

/**
 * Fetches the whole history, a page at a time, and has the browser save it.
 * @param {string} format
 */
async function download(format) {
  const pages = [];
  for (let after = 0; after !== null;) {
    /** @type {Message} */
    const page = await callWithoutSession("export", { format, after });
    pages.push(page.text);
    after = page.next;
  }
  const href = URL.createObjectURL(new Blob(pages));
  html("a", { href, download: `fourfold-attempts.${format === "csv" ? "csv" : "jsonl"}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Wires up the History screen. Call it once. */
export function setUpHistory() {
  setUpAttempt();
  addEventListener("resize", drawChart);
  for (const id of ["kind", "history-puzzle"]) {
    byId(id).addEventListener("change", () => {
      filter = { kind: fieldById("kind").value, puzzle: fieldById("history-puzzle").value };
      runAndShowErrors(refresh);
    });
  }
  for (const format of ["csv", "json"])
    onActivate(byId(`export-${format}`), () => download(format));
  watch(["isConnected", "screen", "result", "ended"], () => runAndShowErrors(refresh));
}
