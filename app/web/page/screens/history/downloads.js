// Files that the service gives a page at a time, and the browser saves: exports, and evidence.
import { callWithoutSession } from "../../connection.js";
import { html } from "../../dom.js";

/** @typedef {import("../../store.js").Message} Message */

/**
 * Returns all pages that a method gives.
 * @param {string} method
 * @param {Message} params
 */
async function fetchPages(method, params) {
  /** @type {Message[]} */
  const pages = [];
  for (let after = 0; after !== null; after = pages[pages.length - 1].next)
    pages.push(await callWithoutSession(method, { ...params, after }));
  return pages;
}

/**
 * @param {string} name
 * @param {BlobPart[]} parts
 */
function save(name, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * Saves the attempts that the selectors choose.
 * @param {"csv" | "json"} format
 * @param {Message} selectors As the method `export` takes them.
 */
export async function downloadAttempts(format, selectors) {
  const pages = await fetchPages("export", { format, ...selectors });
  const name = `fourfold-attempts.${format === "csv" ? "csv" : "jsonl"}`;
  save(
    name,
    pages.map((page) => page.text),
  );
}

/**
 * Saves an attempt's evidence as one archive.
 * @param {number} id
 */
export async function downloadEvidence(id) {
  const pages = await fetchPages("archive", { id });
  if (pages.some((page) => page.hash !== pages[0].hash))
    throw new Error(`attempt ${id} changed during the download; download it again`);
  save(
    `fourfold-attempt-${id}.zip`,
    pages.map((page) => Uint8Array.from(atob(page.zip), (character) => character.charCodeAt(0))),
  );
}
