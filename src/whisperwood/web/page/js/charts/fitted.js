// A frame that redraws its chart whenever its size changes.

import { fill, h, s } from "../lib/dom.js";

// Below this size, the axes leave no room to draw in.
const SMALLEST = 48;

/**
 * A drawing made at the size that the page gives it, so that its lettering never shrinks.
 * @param {string} className
 * @param {string} label what it shows, for those who cannot see it
 * @param {(width: number, height: number) => Child} draw
 */
export function fitted(className, label, draw) {
  const frame = h("div", { class: `chart ${className}` });
  new ResizeObserver(([{ contentRect }]) => {
    const { width, height } = contentRect;
    if (width >= SMALLEST && height >= SMALLEST)
      fill(frame, s("svg", { width, height, role: "img", "aria-label": label }, draw(width, height)));
  }).observe(frame);
  return frame;
}
