// The ways in which a call can fail, and their words.

/** @typedef {import("./store.js").Message} Message */

/** An error that the service answered with. `result` is set if the reply had a result too. */
export class ServiceError extends Error {
  /**
   * Takes the cause from a reply that has an error.
   * @param {Message} reply
   * @param {number} status The HTTP status.
   */
  constructor({ error, result }, status = 200) {
    // The page has fields where a terminal has options, so it calls an option by its bare name.
    // A command that is quoted whole keeps its dashes.
    super((error.cause ?? error.message).replace(/(\bfourfold [^;,]*)|(^| )--(?=[a-z])/g, "$1$2"));
    /** @type {string | undefined} A notice has none. */
    this.kind = error.kind;
    /** @type {string} The cause and the remedy, in a terminal's words. */
    this.terminalText = error.message;
    /** @type {{ advice?: string, command?: string, options: Message } | undefined} */
    this.remedy = error.remedy;
    /** @type {number[]} Those of the state that are at fault. */
    this.stickers = error.stickers ?? [];
    this.result = result;
    this.status = status;
  }
}

/** A request did not get through, or its answer did not. */
export class NoAnswer extends Error {
  message = "the service does not answer";
}

/** The connection was lost before the reply came. A command may be going on all the same. */
export class ConnectionLost extends Error {
  message = "the connection was lost";
}

/**
 * Returns whether a failure needs no words: its answer was no longer wanted, or the banner about
 * the connection tells of it.
 * @param {unknown} failure
 */
export function needsNoWords(failure) {
  if (failure instanceof ServiceError) return failure.kind === "cancelled";
  const isDropped = failure instanceof DOMException && failure.name === "AbortError";
  return isDropped || failure instanceof ConnectionLost;
}
