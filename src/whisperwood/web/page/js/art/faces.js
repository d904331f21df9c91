// Eyes, brows and mouths for each mood. The drawings leave empty groups where these go.

import { s } from "../lib/dom.js";

const INK = "#2d1b22";
const EYE = 10;

/**
 * `lid` is how far the eyelid is down, `tilt` its slope (positive is cross), `gaze` where the pupils look.
 * @typedef {{lid?: number, tilt?: number, brow: string, mouth: string, open?: boolean, shut?: boolean,
 *   gaze?: number[], pupil?: number, spark?: boolean, drop?: number[]}} Face
 * @type {Record<string, Face>}
 */
const FACES = {
  calm: { brow: "M-6-15Q1-18 8-14", mouth: "M-10-1Q0 5 10-1" },
  warm: { brow: "M-6-16Q1-21 8-16", mouth: "M-12-3Q0 10 12-3", pupil: 7.4 },
  glad: { brow: "M-6-14Q1-19 8-14", mouth: "M-12-2Q0 1 12-2Q9 12 0 12Q-9 12-12-2Z", open: true, shut: true },
  eager: {
    brow: "M-6-18Q1-23 8-17",
    mouth: "M-10-1Q0 1 10-1Q8 11 0 11Q-8 11-10-1Z",
    open: true,
    spark: true,
  },
  thinking: { brow: "M-6-17Q1-19 8-16", mouth: "M-6 2Q0 0 7 0", gaze: [3, -3.4], pupil: 5.4 },
  worried: { brow: "M-7-19Q0-14 9-13", mouth: "M-10 3Q-5-2 0 2Q5 5 10 1", pupil: 4.4, drop: [19, -17] },
  wary: { lid: 0.46, brow: "M-7-11L8-14", mouth: "M-9 3L9 0", gaze: [3.4, 2], pupil: 5.2 },
  angry: { lid: 0.36, tilt: 24, brow: "M-9-8L9-17", mouth: "M-11 5Q0-4 11 5", pupil: 4.8, gaze: [0, 2] },
  sad: { lid: 0.3, tilt: -20, brow: "M-7-17Q0-12 9-10", mouth: "M-9 5Q0-3 9 5", gaze: [0, 2], drop: [7, 11] },
};

/** @param {Attributes} attributes @typedef {import("../lib/dom.js").Attributes} Attributes */
const line = (attributes) => s("path", { "stroke-width": 2, ...attributes });

/** @param {number} down @param {number} turn */
function eyelid(down, turn) {
  const y = EYE * (2 * down - 1);
  const x = Math.sqrt(EYE ** 2 - y ** 2);
  const d = `M${-x} ${y}A${EYE} ${EYE} 0 0 1 ${x} ${y}Z`;
  return line({ d, fill: "currentColor", "stroke-width": 1.7, transform: `rotate(${turn})` });
}

/** @param {Face} face @param {DOMStringMap} eye */
function openEye(face, eye) {
  const side = Number(eye.side);
  const [cx, cy] = face.gaze ?? [-side * 0.8, 0.4];
  const r = face.spark ? 7.6 : (face.pupil ?? 6.6);
  const lid = face.lid ?? ("heavy" in eye && !face.spark && !face.drop ? 0.3 : 0);
  const glint = face.spark
    ? s("path", { d: "M0-6Q1-1 6 0Q1 1 0 6Q-1 1-6 0Q-1-1 0-6Z", fill: "#ffe39a" })
    : s("circle", { cx: -r / 3, cy: -r / 2.8, r: r / 3, fill: "#fff" });
  return [
    s("circle", { r: EYE, fill: "#fffaf0", "stroke-width": 1.7 }),
    s(
      "g",
      { stroke: "none", transform: `translate(${cx} ${cy})` },
      s("circle", { r, fill: eye.iris ?? INK }),
      s("circle", { r: r * 0.72, fill: INK }),
      glint,
    ),
    lid > 0 && eyelid(lid, -side * (face.tilt ?? 0)),
  ];
}

/** @param {SVGElement} drawing @param {string} mood */
export function drawFace(drawing, mood) {
  const face = FACES[mood];
  for (const eye of /** @type {NodeListOf<SVGElement>} */ (drawing.querySelectorAll(".eye"))) {
    const stroke = eye.dataset.brow ?? INK;
    const ball = face.shut
      ? line({ d: "M-9 3Q0-9 9 3", "stroke-width": 2.8, stroke })
      : openEye(face, eye.dataset);
    const brow = line({
      d: face.brow,
      stroke,
      "stroke-width": 2.4,
      transform: `scale(${eye.dataset.side} 1)`,
    });
    eye.append(s("g", { class: "blink" }, ball), brow);
    if (face.drop && eye.dataset.side === "1") {
      const transform = `translate(${face.drop.join(" ")})`;
      eye.append(line({ d: "M0-3Q7 7 0 8Q-7 7 0-3Z", fill: "#a9dcf5", "stroke-width": 1.1, transform }));
    }
  }
  const mouth = drawing.querySelector(".mouth");
  mouth?.append(line({ d: face.mouth, fill: face.open ? "#7a2838" : "none" }));
  if (face.open) mouth?.append(s("ellipse", { cy: 8, rx: 4.6, ry: 2.4, fill: "#ee8c8c", stroke: "none" }));
}
