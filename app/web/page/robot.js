// Commands that can move the robot: running them, getting them back after a cut, and stopping them.
import { abortOnStop, callInSession, sendStop } from "./connection.js";
import { byId, runAndShowErrors, showFailure, showMessage } from "./dom.js";
import { ServiceError } from "./failure.js";
import { keep, kept, state, update, watch } from "./store.js";

/** @typedef {import("./store.js").Message} Message */

/** Returns whether the command that is running is this tab's. */
export function ownsCommand() {
  return state.command?.owner === "you";
}

/** Returns whether a command can be started. */
export function isIdle() {
  return state.isConnected && !state.command && !state.commandsSent;
}

/**
 * Enables the controls that start a command, which have `data-idle`, if the robot is idle, and
 * disables them otherwise. Call it after adding such a control.
 */
export function updateControls() {
  for (const control of document.querySelectorAll("[data-idle]"))
    control.ariaDisabled = `${!isIdle()}`;
}

/**
 * Runs a command that can move the robot, with the controls disabled meanwhile. Returns its result,
 * or rejects with its error. The method `resume` takes over the command that is running.
 * @param {string} method
 * @param {Message} params
 */
export async function runCommand(method, params = {}) {
  update({ commandsSent: state.commandsSent + 1 });
  try {
    const result = await callInSession(method, params, abortOnStop());
    keep("command", null);
    return result;
  } catch (failure) {
    // After a lost connection, or a refusal as busy, this tab may still have a command running.
    if (failure instanceof ServiceError && failure.kind !== "busy") keep("command", null);
    throw failure;
  } finally {
    update({ commandsSent: state.commandsSent - 1 });
  }
}

/** Stops the robot, and says so if that did nothing. */
export async function stop() {
  const result = await sendStop();
  if (!result) showMessage("The stop did not reach the robot. Use its switch.", true);
  else if (!result.stopped) showMessage("The robot was at rest.");
}

// After a reload or a cut, takes back the command that this tab began, or shows how that failed.
function pickUpCommand() {
  const { isConnected, command, ended } = state;
  const serial = kept("command");
  if (!isConnected || !serial) return;
  if (command?.serial === serial && command?.owner !== "other") {
    runAndShowErrors(() => runCommand("resume"));
    return;
  }
  keep("command", null);
  if (ended?.serial === serial && ended?.error) showFailure(new ServiceError(ended));
}

/** Wires up Stop, and the controls that need an idle robot. Call it once. */
export function setUpRobot() {
  // Stop acts as soon as it is pressed. A click with no `detail` came from the keyboard.
  byId("stop").addEventListener("pointerdown", stop);
  byId("stop").addEventListener("click", (event) => event.detail || stop());
  addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop(), true);
  watch(["isConnected", "command", "commandsSent"], updateControls);
  watch(["command"], () => ownsCommand() && keep("command", state.command?.serial));
  watch(["isConnected"], pickUpCommand);
}
