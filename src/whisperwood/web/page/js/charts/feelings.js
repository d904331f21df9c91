// The web of feelings, alliances and debts, with the Patron in the middle.

import { portrait } from "../art/drawings.js";
import { moodOf } from "../game/moods.js";
import { nameOf } from "../game/wording.js";
import { h, s } from "../lib/dom.js";
import { lower, signed, t } from "../lib/words.js";
import { fitted } from "./fitted.js";

const FACE = 25;
// Fainter feelings than this are left out, or every thread would be drawn.
const FAINT = 5;

/** @typedef {{from: string, to: string, kind: string, weight: number, words: string}} Thread */

/** @param {Desk} desk @returns {Thread[]} */
function threads(desk) {
  const folk = Object.entries(desk.creatures);
  const feelings = folk.flatMap(([from, { feelings }]) =>
    Object.entries(feelings)
      .filter(([, points]) => Math.abs(points) >= FAINT)
      .map(([to, points]) => ({
        from,
        to,
        kind: points > 0 ? "likes" : "dislikes",
        weight: 1.2 + Math.abs(points) / 22,
        words: to === "patron" ? signed(points) : "",
      })),
  );
  const pacts = desk.alliances.map(({ members: [from, to] }) => ({
    from,
    to,
    kind: "pact",
    weight: 9,
    words: "",
  }));
  const debts = folk.flatMap(([from, { loan }]) =>
    loan ? [{ from, to: "patron", kind: "owes", weight: 3.5, words: String(loan.owed) }] : [],
  );
  return [...pacts, ...feelings, ...debts];
}

/** @param {Thread} thread @param {number[]} start @param {number[]} end */
function strand({ from, to, kind, weight, words }, [x1, y1], [x2, y2]) {
  const length = Math.hypot(x2 - x1, y2 - y1);
  // Drawn along the x axis and then turned. Bowed, so that two creatures' feelings for each other both show.
  const bow = kind === "pact" ? 0 : kind === "owes" ? -16 : 12;
  const [near, far, edge] = [FACE + 1, length - FACE - 3, bow / 2];
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const [x, y] = [(x1 + x2) / 2 - Math.sin(angle) * bow, (y1 + y2) / 2 + Math.cos(angle) * bow];
  return s(
    "g",
    { class: `thread ${kind}`, "data-between": `${from} ${to}` },
    s(
      "g",
      { transform: `translate(${x1} ${y1}) rotate(${(angle * 180) / Math.PI})` },
      s("path", {
        class: "strand",
        "stroke-width": weight,
        d: `M${near} ${edge}Q${length / 2} ${bow * 1.5} ${far - 4} ${edge}`,
      }),
      bow !== 0 && s("path", { class: "tip", d: `M${far + 2} ${edge}l-9-4.5v9Z` }),
    ),
    words && s("text", { x, y: y + 4 }, words),
  );
}

/** @param {Scene} scene @param {(who: string) => void} study */
export function feelingsWeb(scene, study) {
  const { desk } = scene;
  const all = threads(desk);
  const told = all
    .map(({ from, to, kind }) => `${nameOf(desk, from)} ${lower(`web.${kind}`)} ${nameOf(desk, to)}.`)
    .join(" ");
  const light = (/** @type {string} */ who) => {
    web.dataset.lit = who;
  };
  const web = fitted("web", told || t("leaf.web"), (width, height) => {
    /** @type {By<number[]>} */
    const spots = { patron: [width / 2, height * 0.55] };
    for (const [place, who] of Object.keys(desk.creatures).entries()) {
      const turn = (place * 2 * Math.PI) / 5;
      spots[who] = [
        width / 2 + Math.sin(turn) * (width / 2 - FACE - 8),
        height * 0.55 - Math.cos(turn) * (height * 0.55 - FACE - 3),
      ];
    }
    const face = (/** @type {[string, number[]]} */ [who, [x, y]]) => {
      const drawing = portrait(who, who === "patron" ? "calm" : moodOf(scene, who));
      for (const [name, value] of Object.entries({ x: -21, y: -22, width: 42, height: 42, class: "" }))
        drawing.setAttribute(name, String(value));
      return s(
        "g",
        {
          class: "knot",
          transform: `translate(${x} ${y})`,
          onclick: () => who !== "patron" && study(who),
          onpointerenter: () => light(who),
          onpointerleave: () => light("patron"),
        },
        s("title", {}, nameOf(desk, who)),
        s("circle", { r: FACE }),
        drawing,
      );
    };
    return [
      all.map((thread) => strand(thread, spots[thread.from], spots[thread.to])),
      Object.entries(spots).map(face),
    ];
  });
  light("patron");
  const sample = (/** @type {string} */ kind) =>
    h(
      "span",
      {},
      s(
        "svg",
        { viewBox: "0 0 30 18", class: `sample thread ${kind}`, "aria-hidden": true },
        s("path", { class: "strand", "stroke-width": kind === "pact" ? 9 : 3, d: "M3 9H27" }),
      ),
      lower(`web.${kind}`),
    );
  return [web, h("p", { class: "key" }, ["likes", "dislikes", "pact", "owes"].map(sample))];
}
