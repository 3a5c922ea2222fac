// The page's state, in one place. Screens draw what it says, and keep no copy of it.
//
// Most of it is the service's snapshot, which comes on every connection and at every change. So a
// tab that was reloaded or cut off shows the same as one that saw everything.

/** @typedef {Record<string, any>} Message A message, as in docs/reference/socket.md. */
/** @typedef {(options: Message) => unknown} Action It adds the options to its request, if any. */

/**
 * @typedef {object} Notice What the message banner says.
 * @property {string} [text] Unless there is a failure.
 * @property {boolean} [isBad]
 * @property {unknown} [failure]
 * @property {Action} [retry] Does again what failed, with more options.
 */

/**
 * @typedef {object} State
 * @property {Message} status The robot's. This and the next seven are the snapshot's.
 * @property {Message | null} command The command that is running.
 * @property {Message | null} prompt The question that is open.
 * @property {Message | null} series
 * @property {Message | null} ended The last command, until another begins.
 * @property {Message | null} attempt The present attempt, or else the last.
 * @property {Message | null} result The last attempt's.
 * @property {number} stepBeganMs When the attempt's step began, by performance.now().
 * @property {Message | null} figures The history's, for the set-up of the latest attempt.
 * @property {Message | null} findings What the steps of calibration found.
 * @property {import("./screens/simulator/model.js").Simulation[]} simulations The simulator's. The
 *   last is shown, and Undo goes back to those before.
 * @property {import("./cube/draft.js").Draft | null} given The cube that the robot will be told.
 * @property {number} amendments How many changes to past attempts this tab has heard of.
 * @property {Message} historyFilter What the History screen selects; if empty, the latest set-up.
 * @property {Message | null} history The figures and the attempts that it selects.
 * @property {Message[]} setups All of the history's.
 * @property {number[]} compared The two set-ups that the user has chosen to compare, if any.
 * @property {Message | null} comparison
 * @property {number} openId The past attempt that is open, or 0. The next four are that attempt's.
 * @property {Message | null} openRecord
 * @property {Message[]} openFilm Its keyframes.
 * @property {Message[] | null} openFrames Those that have come so far.
 * @property {Message[]} openChecks Of its evidence, once the user has asked for them.
 * @property {boolean} isConnected Whether the snapshot is up to date.
 * @property {string | null} lostWhy Not null while the connection is lost. It may be empty.
 * @property {"" | "needed" | "checking" | "wrong"} token Empty unless the service asks for one.
 * @property {number} commandsSent How many of this tab's commands have no reply yet.
 * @property {string} screen The screen that is open, such as "history" in `#history/17`.
 * @property {string} subject What follows the screen in the address, such as "17".
 * @property {Notice | null} notice
 */

/** @type {State} */
const values = {
  status: {},
  command: null,
  prompt: null,
  series: null,
  ended: null,
  attempt: null,
  result: null,
  stepBeganMs: 0,
  figures: null,
  findings: null,
  simulations: [],
  given: null,
  amendments: 0,
  historyFilter: {},
  history: null,
  setups: [],
  compared: [],
  comparison: null,
  openId: 0,
  openRecord: null,
  openFilm: [],
  openFrames: null,
  openChecks: [],
  isConnected: false,
  lostWhy: null,
  token: "",
  commandsSent: 0,
  screen: "",
  subject: "",
  notice: null,
};

/** @type {{ keys: (keyof State)[], draw: () => unknown }[]} */
const watchers = [];

/** @type {Readonly<State>} Change it with `update`. */
export const state = values;

/**
 * Calls `draw` now, and again whenever one of these parts of the state has changed.
 * @param {(keyof State)[]} keys
 * @param {() => unknown} draw
 */
export function watch(keys, draw) {
  watchers.push({ keys, draw });
  draw();
}

/**
 * Changes parts of the state, and tells those who watch a part that is now different.
 * @param {Partial<State>} changes
 */
export function update(changes) {
  const changed = /** @type {(keyof State)[]} */ (Object.keys(changes)).filter((key) =>
    key === "notice"
      ? changes.notice !== values.notice
      : JSON.stringify(changes[key]) !== JSON.stringify(values[key]),
  );
  for (const key of changed) Object.assign(values, { [key]: changes[key] });
  for (const { keys, draw } of watchers) if (keys.some((key) => changed.includes(key))) draw();
}

/**
 * Keeps a JSON value for as long as this tab is open, also over a reload. Null forgets it.
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  sessionStorage.setItem(name, JSON.stringify(value));
}

/**
 * Returns what `keep` was last given under this name, or null.
 * @param {string} name
 * @returns {any}
 */
export function kept(name) {
  return JSON.parse(sessionStorage.getItem(name) ?? "null");
}

/** A guard against late answers, for requests of which only the latest matters. */
export class Latest {
  controller = new AbortController();

  /**
   * Drops the calls that were given the signal before, and returns a new signal. A dropped call
   * rejects, even if its answer has come, and runAndShowErrors does not show that.
   */
  begin() {
    this.controller.abort();
    this.controller = new AbortController();
    return this.controller.signal;
  }
}
