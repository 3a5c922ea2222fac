// The History screen's panel for one attempt: its replay, its timeline, its frames and their check.
import { callWithoutSession } from "../connection.js";
import { byId, fieldById, html, onActivate, setText } from "../dom.js";
import { ServiceError } from "../failure.js";
import { capitalise, formatSeconds } from "../format.js";
import { timelineChart } from "../view/charts.js";
import { Viewer } from "../view/viewer.js";

/** @typedef {import("../store.js").Message} Message */

const viewer = new Viewer(byId("replay-view"));
/** @type {Message[]} */
let keyframes = [];
let shownId = 0;
let animationFrame = 0;

/**
 * Shows the replay at this time.
 * @param {number} ms
 */
function seek(ms) {
  let [index, remainingMs] = [0, ms];
  while (index + 1 < keyframes.length && remainingMs >= keyframes[index].ms)
    remainingMs -= keyframes[index++].ms;
  if (keyframes.length) viewer.showStill(keyframes[index], remainingMs);
  fieldById("replay-at").value = `${ms}`;
  setText(byId("replay-shown"), formatSeconds(ms));
}

function pauseReplay() {
  cancelAnimationFrame(animationFrame);
  animationFrame = 0;
  setText(byId("replay"), "Replay");
}

function startReplay() {
  const endMs = Number(fieldById("replay-at").max);
  const fromMs = Number(fieldById("replay-at").value);
  const startedAt = performance.now() - (endMs - fromMs < 20 ? 0 : fromMs);
  setText(byId("replay"), "Pause");
  (function advance() {
    const ms = Math.min(endMs, performance.now() - startedAt);
    seek(ms);
    if (ms < endMs) animationFrame = requestAnimationFrame(advance);
    else pauseReplay();
  })();
}

/**
 * Fetches an attempt's frames one at a time, which leaves the service free for others.
 * @param {number} id
 * @param {boolean} isUnconfirmed
 */
async function showFrames(id, isUnconfirmed) {
  const { frames } = await callWithoutSession("frames", { id });
  if (id !== shownId) return;
  const why = isUnconfirmed ? "No camera saw this attempt." : "Its frames were not kept.";
  byId("frames").replaceChildren(...(frames.length ? [] : [html("p", { class: "hint" }, why)]));
  for (let picture = 0; picture < frames.length; picture++) {
    const { jpeg, look, at } = (await callWithoutSession("frames", { id, picture })).frames[
      picture
    ];
    if (id !== shownId) return;
    byId("frames").append(
      html(
        "figure",
        {},
        html("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: `Frame ${picture + 1}` }),
        html("figcaption", {}, `look ${look} · ${formatSeconds(at)} s`),
      ),
    );
  }
}

/** Stops any replay, and hides the panel. */
export function hideAttempt() {
  pauseReplay();
  shownId = 0;
  byId("detail").hidden = true;
}

/**
 * Fetches an attempt, and shows it in the panel. Returns a promise that resolves when its frames
 * have loaded, or another attempt has taken its place.
 * @param {number} id
 */
export async function showAttempt(id) {
  if (id === shownId) return;
  pauseReplay();
  shownId = id;
  const [record, film] = await Promise.all([
    callWithoutSession("history", { id }),
    callWithoutSession("film", { id }),
  ]);
  if (id !== shownId) return;
  const latenessMs = (record.groups ?? []).map(
    (/** @type {Message} */ group) => group.actual_ms - group.planned_ms,
  );
  const time = record.solved ? `${formatSeconds(record.ms.total)} s` : "DNF";
  keyframes = film.keyframes;
  byId("detail").hidden = false;
  setText(byId("detail-title"), `Attempt ${id} · ${time} · ${record.kind} · ${record.rig}`);
  setText(byId("detail-note"), capitalise(record.reason ?? ""));
  setText(
    byId("lateness"),
    latenessMs.length
      ? `the worst group took ${Math.max(0, ...latenessMs).toFixed(1)} ms longer`
      : "",
  );
  byId("checks").replaceChildren();
  byId("timeline").replaceChildren(...timelineChart(record, byId("timeline").clientWidth));
  fieldById("replay-at").max = `${keyframes.reduce((sum, keyframe) => sum + keyframe.ms, 0)}`;
  seek(0);
  await showFrames(id, record.kind.endsWith("unconfirmed"));
}

async function verify() {
  const { checks } = await callWithoutSession("verify", { id: shownId }).catch((failure) => {
    if (failure instanceof ServiceError && failure.result) return failure.result;
    throw failure;
  });
  byId("checks").replaceChildren(
    ...checks.map((/** @type {Message} */ { check, passed, reason }) =>
      html(
        "li",
        passed ? {} : { class: "reason" },
        passed ? `✓ ${capitalise(check)}` : `✗ ${capitalise(check)}: ${reason}`,
      ),
    ),
  );
}

/** Wires up the panel's controls. Call it once. */
export function setUpAttempt() {
  onActivate(byId("replay"), () => (animationFrame ? pauseReplay() : startReplay()));
  onActivate(byId("verify"), verify);
  byId("replay-at").addEventListener("input", () => {
    pauseReplay();
    seek(Number(fieldById("replay-at").value));
  });
}
