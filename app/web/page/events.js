// The page's event bus, for what happens rather than what is. What is, store.js has.
//
// It carries the service's events, and the page's own `preferences`: the theme or the stickers'
// letters have changed.

/** @typedef {import("./store.js").Message} Message */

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
