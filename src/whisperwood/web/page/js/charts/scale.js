// From figures to positions on a chart.

/** @param {number} low @param {number} high @param {number} from @param {number} to */
export function scale(low, high, from, to) {
  return (/** @type {number} */ value) => from + ((value - low) / (high - low || 1)) * (to - from);
}

/** Bounds around `prices`, wide enough that a pebble's wobble does not look like a crash. @param {number[]} prices */
export function priceRange(prices) {
  const [low, high] = [Math.min(...prices), Math.max(...prices)];
  const room = Math.max((high - low) * 0.12, (high * 0.3 - (high - low)) / 2, 1);
  return [Math.max(0, low - room), high + room];
}

/** About `count` round whole numbers between `low` and `high`. @param {number} low @param {number} high */
export function ticks(low, high, count = 4) {
  const rough = Math.max(1, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/** @param {number[][]} points */
export function trace(points) {
  return `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
}
