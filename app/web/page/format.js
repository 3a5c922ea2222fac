// Turns values into text for the user.

/**
 * Returns the message of something that was thrown.
 * @param {unknown} failure
 */
export function errorMessage(failure) {
  return failure instanceof Error ? failure.message : `${failure}`;
}

/**
 * Returns the text with its first letter in upper case.
 * @param {string} text
 */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Returns a time in seconds, cut down to hundredths as cubers do.
 * @param {number} ms
 */
export function formatSeconds(ms) {
  return (Math.floor(ms / 10) / 100).toFixed(2);
}

/**
 * Returns a figure of the history as text. It is a time in ms, or "DNF", or missing.
 * @param {number | string | null | undefined} ms
 */
export function formatTime(ms) {
  return typeof ms === "number" ? formatSeconds(ms) : (ms ?? "–");
}
