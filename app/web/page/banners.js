// The status in the header, and the banners at the foot of the window. They lie over the screen, so
// that no control moves when one appears.
import { useToken } from "./connection.js";
import { byId, fieldById, html, onActivate, setText, showFailure } from "./dom.js";
import { on } from "./events.js";
import { NoAnswer, ServiceError } from "./failure.js";
import { capitalise } from "./format.js";
import { failureElements } from "./remedies.js";
import { runCommand } from "./robot.js";
import { state, update, watch } from "./store.js";

const TOKEN_TEXTS = {
  "": "",
  needed: "",
  checking: "Checking…",
  wrong: "That is not this console's token.",
};

function needsHoming() {
  return ["stopped", "unknown"].includes(state.status.state) && !state.command;
}

function showStatus() {
  const { rig, puzzle, simulated, version } = state.status;
  const name = `${simulated ? "Simulated " : ""}${rig} · ${puzzle}`;
  const activity = state.command ? `busy with ${state.command.method}` : state.status.state;
  setText(byId("status"), state.isConnected ? `${name} · ${activity}` : "Not connected");
  byId("status").classList.toggle("bad", !state.isConnected || needsHoming());
  setText(byId("version"), version ? `fourfold ${version}` : "");
}

function showRobotNeeds() {
  const { reason = "", unfinished = "" } = state.status;
  const failure = state.notice?.failure;
  const isOffered = failure instanceof ServiceError && failure.remedy?.command === "home";
  byId("homing").hidden = !state.isConnected || !needsHoming() || Boolean(unfinished) || isOffered;
  byId("home-again").hidden = state.status.state !== "stopped";
  byId("home-elsewhere").hidden = state.status.state !== "unknown";
  setText(byId("homing-why"), reason);
  byId("unfinished").hidden = !state.isConnected || !unfinished;
  setText(byId("unfinished-why"), unfinished);
}

function showConnection() {
  byId("lost").hidden = state.lostWhy === null;
  setText(byId("lost-why"), state.lostWhy ? `(${state.lostWhy})` : "");
  byId("token-form").hidden = !state.token;
  setText(byId("token-outcome"), TOKEN_TEXTS[state.token]);
  document.body.classList.toggle("lost", !state.isConnected);
}

function showNotice() {
  const { text = "", isBad = false, failure, retry } = state.notice ?? {};
  byId("message").hidden = !state.notice;
  byId("message").classList.toggle("warning", isBad);
  byId("message-text").replaceChildren(
    ...(failure ? failureElements(failure, retry) : [html("p", {}, capitalise(text))]),
  );
}

// Why the service refused may no longer be true once another command has run, whoever began that.
function dropOldRefusals() {
  let lastSerial = 0;
  watch(["command", "ended"], () => {
    const serial = (state.command ?? state.ended)?.serial;
    const failure = state.notice?.failure;
    if (serial !== lastSerial && failure instanceof ServiceError && failure.kind)
      update({ notice: null });
    lastSerial = serial;
  });
}

function dropNoAnswer() {
  if (state.isConnected && state.notice?.failure instanceof NoAnswer) update({ notice: null });
}

// Tells the style sheet how much of the window the header and the banners cover.
function measureBars() {
  for (const id of ["header", "banners"])
    new ResizeObserver(() =>
      document.documentElement.style.setProperty(`--${id}-height`, `${byId(id).offsetHeight}px`),
    ).observe(byId(id));
}

/** Makes the header and the banners follow the state. Call it once. */
export function setUpBanners() {
  onActivate(byId("message-close"), () => {}); // any activation hides the message
  onActivate(byId("home-again"), (options) => runCommand("home", options));
  onActivate(byId("token-form"), () => useToken(fieldById("token").value));
  watch(["isConnected", "status", "command"], showStatus);
  watch(["isConnected", "status", "command", "notice"], showRobotNeeds);
  watch(["isConnected", "lostWhy", "token"], showConnection);
  watch(["notice"], showNotice);
  watch(["isConnected"], dropNoAnswer);
  dropOldRefusals();
  measureBars();
  on("notice", (notice) => {
    // What an unfinished rig lacks has its own banner.
    if ((notice.cause ?? notice.message) !== state.status.unfinished)
      showFailure(new ServiceError({ error: notice }));
  });
}
