// The page's event bus. It carries the service's events, and these of the page's own:
//
//   connected     the event stream is open
//   ready         the robot's status and pose have been fetched too
//   lost          the stream has ended; `why` may give a reason
//   token-needed  the service wants a token
//   heartbeat     the service's status, about once a second
//   robot-status  `robot.status` or the connection may have changed
//   answered      a prompt has closed
//   screen        the screen `name` has been opened
//   preferences   the theme or the stickers' letters have changed

/** @typedef {import("./connection.js").Message} Message */

/** @type {Map<string, ((event: Message) => void)[]>} */
const listeners = new Map();

/**
 * Calls the listener for every later event of this name.
 * @param {string} name
 * @param {(event: Message) => void} listener
 */
export function on(name, listener) {
  listeners.set(name, [...(listeners.get(name) ?? []), listener]);
}

/**
 * Passes an event to each listener for its name, which is in its `event` field.
 * @param {Message} event
 */
export function emit(event) {
  for (const listener of listeners.get(event.event) ?? []) listener(event);
}
