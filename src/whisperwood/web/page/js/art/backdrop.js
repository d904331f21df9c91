// The wood at dusk. Its shapes are the same all year; css/seasons.css gives each season its colours.

import { h, s } from "../lib/dom.js";

const WIDTH = 1600;
const HEIGHT = 460;

/** The same scatter on every visit: a low-discrepancy sequence, between 0 and 1. */
const scatter = (/** @type {number} */ n, step = 0.618034) => (n * step + 0.37) % 1;

/** @template T @param {number} count @param {(n: number) => T} make */
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** @param {string} paint @param {string} d */
const shape = (paint, d) => s("path", { class: paint, d });

/** @param {number} x @param {number} y @param {number} r */
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @param {number} x @param {number} foot @param {number} tall */
function pine(x, foot, tall) {
  const tier = (/** @type {number} */ n) => {
    const [top, half] = [foot - tall + n * tall * 0.19, tall * (0.11 + n * 0.05)];
    const drop = tall * 0.42;
    return `M${x} ${top}q${half * 0.4} ${drop * 0.7} ${half} ${drop}h${-2 * half}q${half * 0.6} ${-drop * 0.3} ${half} ${-drop}`;
  };
  return times(4, tier).join("");
}

/** A cloud of leaves. @param {number} x @param {number} y @param {number} wide @param {number} r */
function foliage(x, y, wide, r, count = 26) {
  const tuft = (/** @type {number} */ n) => {
    const [angle, reach] = [n * 2.39996 + x, Math.sqrt((n + 0.5) / count) * wide];
    return disc(
      x + Math.cos(angle) * reach,
      y + Math.sin(angle) * reach * 0.48,
      r * (0.65 + scatter(n) * 0.6),
    );
  };
  return times(count, tuft).join("");
}

/** @param {number} x @param {number} n */
function tree(x, n) {
  const top = 120 + scatter(n) * 60;
  const trunk = `M${x - 13} 340q8-70 5-${300 - top}l-34-52l6-3l33 40l5-62h6l2 70l34-42l5 4l-35 56q-2 80 8 ${290 - top}Z`;
  return [
    shape("mid-trunk", trunk),
    shape("mid-leaves", foliage(x, top - 22, 74, 25)),
    shape("mid-light", foliage(x - 14, top - 40, 48, 12, 14)),
  ];
}

/** @param {number} n */
function leaf(n) {
  const [x, turn] = [scatter(n) * 390, 0.6 + scatter(n, 0.41) * 1.9];
  const y = (scatter(n, 0.754877) * 2 - 1) * 120 * Math.sqrt(1 - ((x - 130) / 270) ** 2);
  const [dx, dy] = [Math.cos(turn) * 15, Math.sin(turn) * 15];
  return `M${x} ${y}a10 10 0 0 1 ${dx} ${dy}a10 10 0 0 1 ${-dx} ${-dy}`;
}

/** The old oak that frames each side. @param {boolean} mirrored */
function oak(mirrored) {
  const trunk =
    "M0 460V0H92C96 40 104 62 128 64C176 62 214 34 262 24L266 34C214 52 190 84 132 104C104 120 98 170 100 250C102 340 112 410 168 460Z";
  return s(
    "g",
    { transform: mirrored && `translate(${WIDTH}) scale(-1 1)` },
    shape("near-trunk", trunk),
    shape("bark", "M70 130q-10 80 0 150M40 220q-8 90 8 190M84 320q4 60 30 110M120 84q40-8 70-30"),
    shape("near-leaves", foliage(130, 6, 250, 38, 90)),
    shape("near-light", times(170, leaf).join("")),
    shape("snow", "M106 58Q176 62 262 20Q220 46 176 64Q130 76 106 58Z"),
  );
}

function lanterns() {
  const lantern = (/** @type {number} */ n) => {
    const along = (n + 0.5) / 15;
    const [x, y] = [190 + along * 1220, 62 + 4 * along * (1 - along) * 30 + 8];
    return [
      s("circle", { cx: x, cy: y, r: 26, fill: "url(#glow)" }),
      s("rect", { class: "lantern", x: x - 4.5, y: y - 7, width: 9, height: 13, rx: 4.5 }),
    ];
  };
  return [shape("cord", "M190 62Q800 122 1410 62"), ...times(15, lantern).flat()];
}

/** @param {number} n */
function tuft(n) {
  const [x, y] = [330 + scatter(n) * 1200, 345 + scatter(n, 0.754877) * 110];
  return `M${x} ${y}l-5-9l6 5l2-10l3 10l6-6l-4 10Z`;
}

/** Petals, fireflies, leaves or snow, by season. Apart from the backdrop, so that they drift without repainting it. */
export function motes() {
  const mote = (/** @type {number} */ n) =>
    h("i", { "--x": scatter(n), "--y": scatter(n, 0.754877), "--pace": scatter(n, 0.41) });
  return h("div", { class: "motes" }, times(18, mote));
}

export function backdrop() {
  const stop = (/** @type {number} */ offset, /** @type {number} */ opacity) =>
    s("stop", { offset, "stop-color": "#ffd98a", "stop-opacity": opacity });
  const star = (/** @type {number} */ n) =>
    disc(scatter(n) * WIDTH, 170 - scatter(n, 0.754877) * 700, 0.6 + scatter(n, 0.41) * 1.1);
  const pines = (/** @type {number} */ count, /** @type {number} */ foot, /** @type {number} */ tall) =>
    times(count, (n) => pine(scatter(n + foot) * WIDTH, foot, tall * (0.6 + scatter(n, 0.29) * 0.6))).join(
      "",
    );
  return s(
    "svg",
    {
      class: "backdrop",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "xMidYMax slice",
      "aria-hidden": true,
    },
    s("radialGradient", { id: "glow" }, stop(0, 0.6), stop(0.4, 0.2), stop(1, 0)),
    shape("stars", times(170, star).join("")),
    s("circle", { cx: 1290, cy: 140, r: 100, fill: "url(#glow)" }),
    shape("moon", "M1296 112a29 29 0 1 0 22 42a24 24 0 0 1-22-42Z"),
    shape("hills", "M0 250Q180 180 400 236T820 224T1240 230T1600 200V460H0Z"),
    shape("far", `${pines(60, 300, 100)}M0 296H${WIDTH}V460H0Z`),
    shape("nearer", pines(26, 336, 130)),
    [210, 470, 700, 930, 1130, 1440].flatMap(tree),
    shape("bushes", times(9, (n) => foliage(n * 200, 334, 80, 17, 14)).join("")),
    shape("ground", "M0 340Q400 322 800 334T1600 330V460H0Z"),
    s("ellipse", { cx: 820, cy: 410, rx: 640, ry: 110, fill: "url(#glow)" }),
    shape("path", "M1500 330Q1400 350 1410 376Q1400 410 1160 460H1440Q1490 410 1466 376Q1456 350 1524 330Z"),
    shape("river", "M0 344Q150 336 230 346Q300 362 290 396Q290 430 370 460H0Z"),
    shape("ripples", "M130 358h50M210 372h44M110 440h60M230 446h56M240 410h30"),
    shape("grass", times(46, tuft).join("")),
    shape(
      "flowers",
      times(40, (n) => disc(340 + scatter(n, 0.57) * 1060, 344 + scatter(n) * 110, 2.4)).join(""),
    ),
    lanterns(),
    oak(false),
    oak(true),
  );
}
