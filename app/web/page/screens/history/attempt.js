// The History screen's panel for one attempt: its moves and splits, its evidence, and its amendments.
//
// The address names the attempt, as in #history/17. Without a number it is the latest in the list.
import { callWithoutSession } from "../../connection.js";
import {
  byId,
  fieldById,
  html,
  onActivate,
  runAndShowErrors,
  setText,
  statTile,
} from "../../dom.js";
import { ServiceError } from "../../failure.js";
import { capitalise, formatSeconds } from "../../format.js";
import { Latest, state, update, watch } from "../../store.js";
import { timelineChart } from "./charts.js";
import { downloadEvidence } from "./downloads.js";
import { setUpFilm } from "./film.js";

/** @typedef {import("../../store.js").Message} Message */

// Each drops its calls when another attempt is opened, so that no answer shows under the wrong one.
const [latestRecord, latestPictures, latestChecks] = [new Latest(), new Latest(), new Latest()];

/** Brings the panel into sight, unless its top is in the upper half of the window already. */
export function revealAttempt() {
  const { top } = byId("detail").getBoundingClientRect();
  if (top < byId("stop").getBoundingClientRect().bottom || top > innerHeight / 2)
    byId("detail").scrollIntoView();
}

/**
 * Opens an attempt, and brings it into sight.
 * @param {number} id
 */
export function openAttempt(id) {
  location.hash = `#history/${id}`;
  update({ subject: `${id}` });
  revealAttempt();
}

function chooseAttempt() {
  const id =
    state.screen === "history" && (Number(state.subject) || state.history?.last.at(-1)?.id);
  if ((id || 0) === state.openId) return;
  latestChecks.begin();
  update({ openId: id || 0, openRecord: null, openFilm: [], openFrames: null, openChecks: [] });
}

async function fetchRecord() {
  const signal = latestRecord.begin();
  if (state.openId && state.isConnected)
    update({ openRecord: await callWithoutSession("history", { id: state.openId }, signal) });
}

// Frames come one at a time, which leaves the service free for others. After a cut they go on.
async function fetchPictures() {
  const signal = latestPictures.begin();
  const id = state.openId;
  if (!id || !state.isConnected) return;
  update({ openFilm: (await callWithoutSession("film", { id }, signal)).keyframes });
  const { frames } = await callWithoutSession("frames", { id }, signal);
  if (!frames.length) update({ openFrames: [] });
  for (let picture = state.openFrames?.length ?? 0; picture < frames.length; picture++) {
    const frame = (await callWithoutSession("frames", { id, picture }, signal)).frames[picture];
    if (frame) update({ openFrames: [...(state.openFrames ?? []), frame] });
  }
}

async function verify() {
  const call = callWithoutSession("verify", { id: state.openId }, latestChecks.begin());
  const { checks } = await call.catch((failure) => {
    if (failure instanceof ServiceError && failure.result) return failure.result;
    throw failure;
  });
  update({ openChecks: checks });
}

/**
 * Changes the open attempt, which stays open even if it leaves the list.
 * @param {Message} changes
 */
async function amend(changes) {
  location.replace(`#history/${state.openId}`);
  await callWithoutSession("amend", { id: state.openId, ...changes });
}

function drawHeading() {
  const { openId: id, openRecord: record } = state;
  const time = record?.solved ? `${formatSeconds(record.ms.total)}\u00a0s` : "DNF";
  const setup = state.setups.find((each) => each.id === record?.setup);
  byId("detail").hidden = !id;
  byId("detail").ariaBusy = `${!record}`;
  setText(byId("detail-title"), `Attempt ${id}${record ? ` · ${time} · ${record.kind}` : ""}`);
  setText(byId("detail-setup"), setup ? `Set-up ${setup.id}: ${setup.name}` : "");
}

function drawRecord() {
  const record = state.openRecord;
  if (!record) return;
  const { ms, reason, excluded, unscrambled, solution, length, recoveries } = record;
  const warnings = [
    reason && `${capitalise(reason)}.`,
    unscrambled && `It does not count, since the cube was not fully scrambled: ${unscrambled}.`,
    excluded && "It is excluded from the figures.",
  ];
  setText(byId("detail-note"), warnings.filter(Boolean).join(" "));
  byId("detail-splits").replaceChildren(
    ...["scan", "think", "move", "total"].map((split) =>
      statTile(capitalise(split), ms ? (ms[split] / 1000).toFixed(3) : "–"),
    ),
  );
  const count = `${length} ${length === 1 ? "move" : "moves"}${recoveries ? ", with a recovery" : ""}`;
  setText(byId("detail-scramble"), record.scramble || "Not known: the robot did not make it.");
  setText(byId("detail-solution"), solution || "None.");
  setText(byId("detail-length"), solution ? count : "");
  setText(byId("exclude"), excluded ? "Restore" : "Exclude");
  byId("exclude").hidden = unscrambled && !excluded;
}

// What the user is typing stays, unless the stored text changes.
function drawTexts() {
  for (const name of ["label", "note"]) {
    const field = fieldById(`attempt-${name}`);
    const stored = state.openRecord?.[name] ?? "";
    if (!state.openRecord || field.defaultValue !== stored)
      field.value = field.defaultValue = stored;
  }
}

function drawTimeline() {
  const record = state.openRecord ?? {};
  const latenessMs = (record.groups ?? []).map(
    (/** @type {Message} */ group) => group.actual_ms - group.planned_ms,
  );
  const worstMs = Math.max(0, ...latenessMs).toFixed(1);
  setText(byId("lateness"), latenessMs.length ? `the worst group took ${worstMs} ms longer` : "");
  byId("timeline").replaceChildren(...timelineChart(record, byId("timeline").clientWidth));
}

function drawFrames() {
  const frames = state.openFrames ?? [];
  const list = byId("frames");
  const isUnconfirmed = state.openRecord?.kind.endsWith("unconfirmed");
  const why = isUnconfirmed ? "No camera saw this attempt." : "Its frames were not kept.";
  if (!frames.length)
    list.replaceChildren(...(state.openFrames ? [html("p", { class: "hint" }, why)] : []));
  for (let i = list.querySelectorAll("figure").length; i < frames.length; i++)
    list.append(
      html(
        "figure",
        {},
        html("img", { src: `data:image/jpeg;base64,${frames[i].jpeg}`, alt: `Frame ${i + 1}` }),
        html("figcaption", {}, `look ${frames[i].look} · ${formatSeconds(frames[i].at)} s`),
      ),
    );
}

function drawChecks() {
  byId("checks").replaceChildren(
    ...state.openChecks.map(({ check, passed, reason }) =>
      html(
        "li",
        passed ? {} : { class: "reason" },
        passed ? `✓ ${capitalise(check)}` : `✗ ${capitalise(check)}: ${reason}`,
      ),
    ),
  );
}

function goBackToList() {
  const row = byId("attempts").querySelector("[aria-pressed=true]") ?? byId("attempts");
  row.scrollIntoView({ block: "center" });
}

/** Wires up the panel. Call it once. */
export function setUpAttempt() {
  setUpFilm();
  onActivate(byId("verify"), verify);
  onActivate(byId("download-evidence"), () => downloadEvidence(state.openId));
  onActivate(byId("back-to-list"), goBackToList);
  onActivate(byId("exclude"), () =>
    amend(state.openRecord?.excluded ? { restore: true } : { exclude: true }),
  );
  onActivate(byId("attempt-texts"), () =>
    amend({ label: fieldById("attempt-label").value, note: fieldById("attempt-note").value }),
  );
  addEventListener("resize", drawTimeline);
  watch(["screen", "subject", "history"], chooseAttempt);
  watch(["openId", "isConnected", "amendments"], () => runAndShowErrors(fetchRecord));
  watch(["openId", "isConnected"], () => runAndShowErrors(fetchPictures));
  watch(["openId", "openRecord", "setups"], drawHeading);
  for (const draw of [drawRecord, drawTexts, drawTimeline]) watch(["openRecord"], draw);
  watch(["openFrames", "openRecord"], drawFrames);
  watch(["openChecks"], drawChecks);
}
