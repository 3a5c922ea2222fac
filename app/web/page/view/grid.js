// The grid of each face over a camera's picture, with corners that the user can move.
import { svg } from "../dom.js";

/** @typedef {Record<string, number[][]>} Faces By face: its four corners, in pixels. */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Returns the pixel of the point (u, v) of a face, each from 0 to 1. It uses the homography that
 * takes the unit square to the face's corners, so the perspective is right.
 * @param {number[][]} corners
 * @param {number} u
 * @param {number} v
 */
function pointInFace([a, b, c, d], u, v) {
  /** @param {number[]} one @param {number[]} other */
  const cross = (one, other) => one[0] * other[1] - one[1] * other[0];
  const [right, down, skew] = [
    [b[0] - c[0], b[1] - c[1]],
    [d[0] - c[0], d[1] - c[1]],
    [a[0] - b[0] + c[0] - d[0], a[1] - b[1] + c[1] - d[1]],
  ];
  const [g, h] = [cross(skew, down), cross(right, skew)].map(
    (each) => each / (cross(right, down) || 1),
  );
  return [0, 1].map(
    (i) =>
      (a[i] + u * ((1 + g) * b[i] - a[i]) + v * ((1 + h) * d[i] - a[i])) / (1 + g * u + h * v || 1),
  );
}

/** @param {number[][]} corners @param {number} size */
function gridLines(corners, size) {
  return Array.from({ length: 2 * size + 2 }, (_, i) => {
    const share = Math.floor(i / 2) / size;
    const [[x1, y1], [x2, y2]] = [0, 1].map((end) =>
      i % 2 ? pointInFace(corners, share, end) : pointInFace(corners, end, share),
    );
    return svg("line", { x1, y1, x2, y2 });
  });
}

/**
 * Returns an SVG element to lay over the picture. When the user moves a corner, it changes that
 * corner in `faces` and calls `onMove`.
 * @param {{ width: number, height: number, size: number }} view
 * @param {Faces} faces
 * @param {() => void} onMove
 */
export function gridOverlay({ width, height, size }, faces, onMove) {
  const overlay = svg("svg", { viewBox: `-0.5 -0.5 ${width} ${height}` });
  const radius = width / 42;
  for (const [face, corners] of Object.entries(faces)) {
    const lines = overlay.appendChild(
      svg("svg", { overflow: "visible" }, ...gridLines(corners, size)),
    );
    corners.forEach((corner, index) => {
      const handle = svg(
        "g",
        {
          tabindex: 0,
          role: "button",
          "aria-label": `Corner ${index + 1} of face ${face}`,
          transform: `translate(${corner})`,
        },
        svg("circle", { r: radius, "stroke-width": 2 * radius }),
        svg("text", { "font-size": 1.3 * radius }, index ? "" : face),
      );
      /** @param {number} x @param {number} y */
      function moveTo(x, y) {
        corner.splice(0, 2, Math.max(0, Math.min(width, x)), Math.max(0, Math.min(height, y)));
        handle.setAttribute("transform", `translate(${corner})`);
        lines.replaceChildren(...gridLines(corners, size));
        onMove();
      }
      handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
      handle.addEventListener("pointermove", (event) => {
        const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(
          overlay.getScreenCTM()?.inverse(),
        );
        if (handle.hasPointerCapture(event.pointerId)) moveTo(at.x, at.y);
      });
      handle.addEventListener("keydown", (event) => {
        const offset = ARROWS[event.key]?.map((each) => each * (event.shiftKey ? 10 : 1));
        if (!offset) return;
        event.preventDefault();
        moveTo(corner[0] + offset[0], corner[1] + offset[1]);
      });
      overlay.append(handle);
    });
  }
  return overlay;
}
