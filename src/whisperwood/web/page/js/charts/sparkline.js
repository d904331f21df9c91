// The small price line beside each good in the ledger.

import { s } from "../lib/dom.js";
import { priceRange, scale, trace } from "./scale.js";

/** The last ten prices, as a pen stroke. @param {number[]} history */
export function sparkline(history) {
  const prices = history.length > 1 ? history.slice(-10) : [history[0], history[0]];
  const [low, high] = priceRange(prices);
  const [x, y] = [scale(0, prices.length - 1, 2, 66), scale(low, high, 28, 2)];
  const points = prices.map((price, n) => [x(n), y(price)]);
  const [cx, cy] = points[points.length - 1];
  return s(
    "svg",
    { class: "sparkline", viewBox: "0 0 70 30", "aria-hidden": true },
    s("path", { d: trace(points) }),
    s("circle", { cx, cy, r: 2.6 }),
  );
}
