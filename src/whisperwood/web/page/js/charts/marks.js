// The marks on a price chart. Each kind has a shape of its own.

import { lotsOf } from "../game/history.js";
import { describe, tell } from "../game/wording.js";
import { h, s } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";

const BUBBLE = "M-4-6H4Q7-6 7-3V0Q7 3 4 3H1L-3 7V3H-4Q-7 3-7 0V-3Q-7-6-4-6Z";

/** @type {By<string>} */
const SHAPES = {
  bought: "M0-6L6 5H-6Z",
  sold: "M0 6L6-5H-6Z",
  whisper: BUBBLE,
  bait: `${BUBBLE}M-2-3.5L2 .5M2-3.5L-2 .5`,
  unheard: `${BUBBLE}M-3-1.5H3`,
  margin_call: "M0-8L8 0L0 8L-8 0ZM0-4V1M0 3.4V3.6",
  believer: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
};

/** @typedef {{day: number, kind: string, words: string}} Mark */

/** @param {Scene} scene @param {PastDay} day @param {string} good @returns {Mark[]} */
export function marksOn({ desk, tips }, day, good) {
  const told = tips.flatMap(({ claim, ...tip }) =>
    tip.day === day.day && "good" in claim && claim.good === good ? [{ ...tip, claim }] : [],
  );
  const price = day.markets[good].quote.price;
  const fills = lotsOf(day, "patron").filter((lot) => lot.good === good && lot.filled);
  const calls = day.events.filter((event) => event.kind === "margin_call" && event.good === good);
  const ownCall =
    day.ledger.some((entry) => entry.kind === "fee" && entry.good === good) &&
    day.ledger.find((entry) => entry.kind === "your_margin_call");
  return [
    ...fills.map((lot) => ({
      kind: lot.side === "buy" ? "bought" : "sold",
      words: t(`chart.you_${lot.side}`, { qty: lot.filled, price }),
    })),
    ...told.map((tip) => ({
      kind: tip.true === null ? "unheard" : tip.true ? "whisper" : "bait",
      words: describe(desk, { ...day.moves[tip.move], good, claim: tip.claim.direction }, []),
    })),
    ...calls.map((event) => ({ kind: "margin_call", words: tell(desk, "event", event) })),
    ...(ownCall ? [{ kind: "margin_call", words: tell(desk, "entry", ownCall) }] : []),
  ].map((mark) => ({ ...mark, day: day.day }));
}

/** @param {string} kind @param {number} x @param {number} y @param {string} [words] */
export function mark(kind, x, y, words) {
  return s(
    "path",
    { class: `mark ${kind}`, d: SHAPES[kind], transform: `translate(${x} ${y})` },
    words && s("title", {}, words),
  );
}

/** Names the marks that a chart has. @param {Mark[]} marks */
export function keyToMarks(marks) {
  const kinds = Object.keys(SHAPES).filter((kind) => marks.some((one) => one.kind === kind));
  const entry = (/** @type {string} */ kind) =>
    h(
      "span",
      {},
      s("svg", { viewBox: "-9 -9 18 18", "aria-hidden": true }, mark(kind, 0, 0)),
      lower(`chart.${kind}`),
    );
  return kinds.length > 0 && h("p", { class: "key" }, kinds.map(entry));
}
