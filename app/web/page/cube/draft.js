// A draft: a cube that was typed, painted or photographed, and that may be impossible or a guess.
//
// The service says what is wrong with it. Only a draft that isCertain may be solved or turned.
import { callWithoutSession } from "../connection.js";
import { ServiceError } from "../failure.js";
import { capitalise, errorMessage } from "../format.js";
import { placeName, STICKERS } from "../view/puzzle.js";

/** @typedef {import("../store.js").Message} Message */
/**
 * @typedef {object} Draft
 * @property {string} state In the letters URFDLB, with ? for a sticker that has no colour.
 * @property {string} fault Why no cube can look so, or empty.
 * @property {number[]} faulty The stickers that the fault is about.
 * @property {string} guess Why the state is only a guess, or empty.
 * @property {number[]} doubtful The stickers that may have been misread.
 */

/**
 * Returns the draft of a state that is known to be right.
 * @param {string} state
 * @returns {Draft}
 */
export function certainDraft(state) {
  return { state, fault: "", faulty: [], guess: "", doubtful: [] };
}

/**
 * Returns whether a draft is neither impossible nor a guess.
 * @param {Draft} draft
 */
export function isCertain({ fault, guess }) {
  return !fault && !guess;
}

/**
 * Throws unless the draft is certain.
 * @param {Draft} draft
 */
export function requireCertain(draft) {
  if (draft.fault) throw new Error("this cube is impossible: mend it on the net first");
  if (draft.guess) throw new Error("this cube is only a guess: check it on the net first");
}

/**
 * Returns the draft with its fault, if the service finds one.
 * @param {Draft} draft
 * @returns {Promise<Draft>}
 */
async function checked(draft) {
  const colours = [...draft.state];
  const blanks = colours.flatMap((colour, sticker) => (colour === "?" ? [sticker] : []));
  if (blanks.length) {
    const places = blanks.map((sticker) => placeName(draft.state, sticker)).join(", ");
    return { ...draft, fault: `None of the six colours was given for ${places}.`, faulty: blanks };
  }
  try {
    // The service's message repeats the words that it is given.
    const state = colours.map((colour) => STICKERS[colour].name).join(" ");
    await callWithoutSession("steps", { state, moves: "" });
    return { ...draft, fault: "", faulty: [] };
  } catch (failure) {
    if (!(failure instanceof ServiceError) || failure.kind !== "impossible") throw failure;
    return { ...draft, fault: `${capitalise(failure.message)}.`, faulty: failure.stickers };
  }
}

/**
 * Reads a typed state, and gives its draft to `onDraft`. Rejects if the text is like no cube. If
 * another order of the faces would mend it, it gives the draft and then rejects with that remedy.
 * @param {string} text
 * @param {Message} options Further parameters of the method `steps`.
 * @param {(draft: Draft) => void} onDraft
 */
export async function readTypedState(text, options, onDraft) {
  try {
    const { keyframes } = await callWithoutSession("steps", { ...options, state: text, moves: "" });
    onDraft(certainDraft(keyframes[0].state));
  } catch (failure) {
    if (!(failure instanceof ServiceError) || !failure.result) throw failure;
    const draft = certainDraft(failure.result.state);
    if (failure.kind === "impossible") onDraft(await checked(draft));
    else
      onDraft({ ...draft, guess: `${capitalise(failure.message)}.`, doubtful: failure.stickers });
    if (failure.remedy?.options.order) throw failure;
  }
}

/**
 * Returns the draft of what six photos show. `refusal` is the scan's error, if it had one.
 * @param {Message} scan
 * @param {unknown} [refusal]
 * @returns {Promise<Draft>}
 */
export async function draftOfScan({ state, doubtful }, refusal) {
  if (!refusal) return { ...certainDraft(state), doubtful };
  const guess = `The photos were refused: ${errorMessage(refusal)}.`;
  return checked({ ...certainDraft(state), doubtful, guess });
}

/**
 * Returns the draft with one sticker in another colour. A guess stays a guess.
 * @param {Draft} draft
 * @param {number} sticker
 * @param {string} colour
 */
export function repainted(draft, sticker, colour) {
  const state = [...draft.state].with(sticker, colour).join("");
  return checked({ ...draft, state, doubtful: draft.doubtful.filter((each) => each !== sticker) });
}
