// The robot's status, as the header and the banners show it; running commands; and the Stop button.
import { abortOnStop, callInSession, reconnect, sendStop } from "./connection.js";
import { byId, fieldById, onActivate, runAndShowErrors, setText, showMessage } from "./dom.js";
import { emit, on } from "./events.js";

/** @typedef {import("./connection.js").Message} Message */

/** What the page knows of the robot. The event `robot-status` follows a new status. */
export const robot = {
  /** @type {Message} */
  status: {},
  isConnected: false,
  /** Whether the command that is running is this tab's. */
  ownsCommand: false,
};

/**
 * Enables the controls that start a command, which have `data-idle`, if the robot is idle, and
 * disables them otherwise. Call it after adding such a control.
 */
export function updateControls() {
  const isIdle = robot.isConnected && !robot.status.busy && !robot.ownsCommand;
  for (const control of document.querySelectorAll("[data-idle]"))
    control.ariaDisabled = `${!isIdle}`;
}

function showStatus() {
  const { rig, puzzle, simulated, state, busy, reason, unfinished, version } = robot.status;
  const needsHoming = state === "stopped" || state === "unknown";
  const name = `${simulated ? "Simulated " : ""}${rig} · ${puzzle}`;
  const activity = busy ? `busy with ${busy}` : state;
  setText(byId("status"), robot.isConnected && rig ? `${name} · ${activity}` : "Not connected");
  byId("status").classList.toggle("bad", !robot.isConnected || (needsHoming && !busy));
  byId("homing").hidden = !robot.isConnected || !needsHoming || Boolean(busy || unfinished);
  byId("unfinished").hidden = !robot.isConnected || !unfinished;
  setText(byId("unfinished-why"), unfinished ?? "");
  byId("home-again").hidden = state !== "stopped";
  byId("home-elsewhere").hidden = state !== "unknown";
  setText(byId("homing-why"), reason ?? "");
  setText(byId("version"), version ? `fourfold ${version}` : "");
  updateControls();
  emit({ event: "robot-status" });
}

/** @param {Message} changes */
function updateStatus(changes) {
  robot.status = { ...robot.status, ...changes };
  showStatus();
}

/**
 * Runs a command that can move the robot, with the controls disabled meanwhile. Returns its result,
 * or rejects with its error.
 * @param {string} method
 * @param {Message} params
 */
export async function runCommand(method, params = {}) {
  robot.ownsCommand = true;
  updateControls();
  try {
    return await callInSession(method, params, abortOnStop());
  } finally {
    robot.ownsCommand = false;
    updateControls();
  }
}

async function stop() {
  const result = await sendStop();
  if (!result) showMessage("The stop did not reach the robot. Use its switch.", true);
  else if (!result.stopped) showMessage("The robot was at rest.");
}

/** @param {"connected" | "lost" | "token-needed"} connection @param {string} why */
function setConnection(connection, why = "") {
  robot.isConnected = connection === "connected";
  byId("lost").hidden = connection !== "lost";
  byId("token-form").hidden = connection !== "token-needed";
  setText(byId("lost-why"), why && `(${why})`);
  document.body.classList.toggle("lost", !robot.isConnected);
  showStatus();
}

/** Wires up Stop, the banners and the status in the header. Call it once. */
export function setUpRobot() {
  // Stop acts as soon as it is pressed. A click with no `detail` came from the keyboard.
  byId("stop").addEventListener("pointerdown", stop);
  byId("stop").addEventListener("click", (event) => event.detail || stop());
  addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop(), true);
  onActivate(byId("message-close"), () => {}); // any activation hides the message
  onActivate(byId("home-again"), () => runCommand("home"));
  onActivate(byId("token-form"), () => {
    localStorage.setItem("token", fieldById("token").value.trim());
    reconnect();
  });
  on("connected", () =>
    runAndShowErrors(async () => {
      robot.status = await callInSession("status");
      setConnection("connected");
      emit({ ...(await callInSession("pose")), event: "motion", ms: 0 });
      emit({ event: "ready" });
    }),
  );
  on("lost", (event) => setConnection("lost", event.why));
  on("token-needed", () => setConnection("token-needed"));
  for (const name of ["heartbeat", "status"])
    on(name, (status) => updateStatus({ reason: "", unfinished: "", arms: null, ...status }));
  on("begin", (event) => updateStatus({ busy: event.method }));
  on("end", () => updateStatus({ busy: null }));
  on("notice", ({ message }) => {
    // What an unfinished rig lacks has its own banner.
    if (message !== robot.status.unfinished) showMessage(message, true);
  });
  updateControls();
}
