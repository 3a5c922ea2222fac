// Helpers for the page's elements: finding them, building them, and acting on their use.
//
// Elements are built from parts and never from markup, so that users' text stays text.
import { needsNoWords } from "./failure.js";
import { update } from "./store.js";

/** @typedef {import("./store.js").Action} Action */
/** @typedef {Node | string} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * Gives an element attributes and children, and returns it.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * Returns a new HTML element with these attributes and children.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * Returns a new SVG element with these attributes and children.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return populate(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/**
 * Returns the element that has this id, which must exist.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Returns the input or select that has this id, which must exist.
 * @param {string} id
 */
export function fieldById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Sets an element's text. Text that is already right is left alone, so that a screen reader does
 * not repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Shows a message in the banner, as a warning if `isBad`. Empty text hides the banner.
 * @param {string} text
 * @param {boolean} isBad
 */
export function showMessage(text, isBad = false) {
  update({ notice: text ? { text, isBad } : null });
}

/**
 * Shows a failure in the banner, with buttons for its remedy.
 * @param {unknown} failure
 * @param {Action} [retry] Does again what failed.
 */
export function showFailure(failure, retry) {
  if (!needsNoWords(failure)) update({ notice: { failure, retry, isBad: true } });
}

/**
 * Runs an action, and shows its failure, if any. If the remedy is an option, a button runs the
 * action again with that. Returns a promise that resolves when the action has ended, and never
 * rejects.
 * @param {Action} action
 * @param {import("./store.js").Message} options
 */
export async function runAndShowErrors(action, options = {}) {
  try {
    await action(options);
  } catch (failure) {
    showFailure(failure, (more) => runAndShowErrors(action, { ...options, ...more }));
  }
}

/**
 * Runs an action whenever a button is clicked or a form is submitted, and shows any error. Returns
 * the control. A control with aria-disabled does nothing; unlike a disabled one, it keeps the
 * keyboard's focus.
 * @template {HTMLElement} T
 * @param {T} control
 * @param {Action} action
 */
export function onActivate(control, action) {
  control.addEventListener(control instanceof HTMLFormElement ? "submit" : "click", (event) => {
    event.preventDefault();
    if (control.ariaDisabled === "true" || control.querySelector("[aria-disabled=true]")) return;
    showMessage("");
    runAndShowErrors(action);
  });
  return control;
}

/**
 * Returns a new button that runs an action, as onActivate describes.
 * @param {string} text
 * @param {Action} action
 * @param {Attributes} attributes
 */
export function button(text, action, attributes = {}) {
  return onActivate(html("button", attributes, text), action);
}

/**
 * Returns a tile that shows one named figure, for a <dl>.
 * @param {string} name
 * @param {string} value
 */
export function statTile(name, value) {
  return html("div", {}, html("dt", {}, name), html("dd", {}, value));
}

/**
 * Returns a promise that resolves after this time.
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
