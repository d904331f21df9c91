// The ruled lines behind a chart.

import { s } from "../lib/dom.js";
import { number } from "../lib/words.js";
import { scale, ticks } from "./scale.js";

/** @param {number} width @param {number} height @param {number[]} across @param {number[]} up */
export function axes(width, height, [first, last], [low, high], top = 8) {
  const left = 10 + 7 * Math.max(...[low, high].map((end) => number(Math.round(end)).length));
  const [right, bottom] = [width - 12, height - 18];
  const [x, y] = [scale(first, last, left + 4, right), scale(low, high, bottom, top)];
  const level = (/** @type {number} */ value) => [
    s("path", { d: `M${left} ${y(value)}H${right}` }),
    s("text", { x: left - 5, y: y(value) + 4, "text-anchor": "end" }, number(value)),
  ];
  const step = (/** @type {number} */ value) =>
    value > 0 && s("text", { x: x(value), y: height - 3, "text-anchor": "middle" }, value);
  const rules = s(
    "g",
    { class: "axes" },
    ticks(low, high, Math.max(4, height / 36)).map(level),
    ticks(first, last, width / 42).map(step),
  );
  return { x, y, left, right, top, bottom, rules };
}
