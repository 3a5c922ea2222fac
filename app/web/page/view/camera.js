// The cameras' live pictures, which are fetched only while they can be seen.
import { callWithoutSession } from "../connection.js";
import { button, html, setText, sleep } from "../dom.js";
import { capitalise, errorMessage } from "../format.js";
import { runCommand, updateControls } from "../robot.js";
import { state } from "../store.js";
import { gridOverlay } from "./grid.js";

/** @typedef {import("../store.js").Message} Message */

const PERIOD_MS = 200;

/** One camera's picture, with a grid over it that can be edited if `hasGrid`. */
class CameraView {
  image = html("img", { alt: "The camera's live picture" });
  picture = html("div", { class: "picture" }, this.image);
  name = html("span", { class: "hint grow" });
  /** @type {import("./grid.js").Faces} */
  faces = {};
  /** The grid as the service last gave it, as JSON. */
  shownGrid = "";

  /** @param {number} camera @param {boolean} hasGrid */
  constructor(camera, hasGrid) {
    this.hasGrid = hasGrid;
    const save = async (/** @type {Message} */ options) => {
      await runCommand("grid", { camera, faces: this.faces, ...options });
      this.discardEdits();
    };
    this.editButtons = html(
      "span",
      { class: "row", hidden: "" },
      button("Discard", () => this.discardEdits()),
      button("Save the grid", save, { class: "primary", "data-idle": "" }),
    );
    this.element = html(
      "div",
      { class: "camera" },
      this.picture,
      html("div", { class: "row" }, this.name, this.editButtons),
    );
  }

  /** Makes the next preview put the service's grid back. */
  discardEdits() {
    this.shownGrid = "";
    this.editButtons.hidden = true;
  }

  /** @param {Message} preview */
  show({ jpeg, name, located, faces, width, height, size }) {
    const grid = JSON.stringify([faces, width, height, size]);
    const warning = this.hasGrid && !located ? " · the grid is only a guess" : "";
    this.image.src = `data:image/jpeg;base64,${jpeg}`;
    setText(this.name, `${name} · ${width} × ${height}${warning}`);
    if (!this.hasGrid || grid === this.shownGrid) return;
    this.discardEdits();
    this.shownGrid = grid;
    this.faces = faces;
    this.picture.replaceChildren(
      this.image,
      gridOverlay({ width, height, size }, faces, () => (this.editButtons.hidden = false)),
    );
  }
}

/**
 * Shows every camera in a container, and keeps the pictures fresh. The promise never resolves.
 * @param {HTMLElement} container
 * @param {boolean} hasGrid
 */
export async function showCameras(container, hasGrid) {
  const reason = html("p", { class: "hint grow" });
  const errorRow = html(
    "div",
    { class: "row", hidden: "" },
    reason,
    button("Open the cameras", () => runCommand("open-cameras"), { "data-idle": "" }),
  );
  /** @type {CameraView[]} */
  const views = [];
  container.append(errorRow);
  for (; ; await sleep(PERIOD_MS)) {
    if (document.hidden || !container.offsetParent || !state.isConnected) continue;
    let count = 0;
    try {
      for (let total = 1; count < total; count++) {
        const preview = await callWithoutSession(
          "preview",
          { camera: count },
          AbortSignal.timeout(5000),
        );
        total = preview.cameras;
        if (!views[count]) {
          views.push(new CameraView(count, hasGrid));
          errorRow.before(views[count].element);
          updateControls();
        }
        views[count].show(preview);
      }
      errorRow.hidden = true;
    } catch (failure) {
      setText(reason, `${capitalise(errorMessage(failure))}.`);
      errorRow.hidden = false;
    }
    views.forEach((view, index) => (view.element.hidden = index >= count));
  }
}
