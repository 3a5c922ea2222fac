// The Run screen's figures: the best, the running averages, the last times, and a new best.
import { callWithoutSession } from "../../connection.js";
import { byId, html, runAndShowErrors, setText, statTile } from "../../dom.js";
import { formatSeconds, formatTime } from "../../format.js";
import { Latest, state, update, watch } from "../../store.js";

/** @typedef {import("../../store.js").Message} Message */

const TIMES_LISTED = 12;
/** @type {Record<string, string>} */
const BEST_NAMES = { single: "time", average_of_5: "average of 5", average_of_12: "average of 12" };

const latest = new Latest();

// The history is not read while an attempt is being timed, unless there is nothing to show.
async function fetchFigures() {
  const isTimed = state.attempt && !state.result;
  if (!state.isConnected || state.screen !== "run" || (isTimed && state.figures)) return;
  update({ figures: await callWithoutSession("history", { last: TIMES_LISTED }, latest.begin()) });
}

/** @param {Message} record */
function timeItem({ id, solved, ms, counts }) {
  const link = html("a", { href: `#history/${id}` }, solved ? formatSeconds(ms.total) : "DNF");
  link.title = `Attempt ${id}${counts === false ? ", which does not count" : ""}`;
  link.classList.toggle("failed", !solved);
  link.classList.toggle("uncounted", counts === false);
  link.classList.toggle("best", id === state.figures?.best?.id);
  return html("li", {}, link);
}

function drawFigures() {
  const { setup, kind, best, mean_ms: mean, solved, attempts, last = [] } = state.figures ?? {};
  setText(byId("times-setup"), setup ? `${setup.name} · ${kind}` : "");
  byId("run-figures").replaceChildren(
    statTile("Best", formatTime(best?.ms)),
    statTile("Ao5", formatTime(state.figures?.average_of_5?.current)),
    statTile("Ao12", formatTime(state.figures?.average_of_12?.current)),
    statTile("Mean", formatTime(mean?.total)),
    statTile("Solved", attempts ? `${solved}/${attempts}` : "–"),
  );
  byId("last-times").replaceChildren(...last.map(timeItem).reverse());
}

// A best is news only for as long as the clock shows the attempt that made it.
function drawNewBest() {
  const { last, new_best: bests = [] } = state.figures ?? {};
  const isShown = state.result?.id && state.result.id === last?.at(-1)?.id;
  const names = isShown ? bests.map((/** @type {string} */ best) => BEST_NAMES[best]) : [];
  setText(byId("new-best"), names.length ? `New best ${names.join(", ")}` : "");
}

function drawProgress() {
  const series = state.series ?? state.ended?.series;
  const { count, done, dnfs, sweep } = series ?? {};
  const notes = [
    sweep && `${sweep.of} ${sweep.value}%`,
    count ? `${done} of ${count} done` : `${done} done`,
    dnfs && `${dnfs} DNF`,
    series?.finishing && state.series && "this is the last",
  ];
  setText(byId("series-progress"), series && count !== 1 ? notes.filter(Boolean).join(" · ") : "");
}

/** Makes the figures follow the history. Call it once. */
export function setUpTimes() {
  watch(["isConnected", "screen", "result", "amendments"], () => runAndShowErrors(fetchFigures));
  watch(["figures"], drawFigures);
  watch(["figures", "result"], drawNewBest);
  watch(["series", "ended"], drawProgress);
}
