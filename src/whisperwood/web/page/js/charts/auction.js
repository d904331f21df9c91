// One day's supply and demand for one good, and who stood on each side.

import { portrait } from "../art/drawings.js";
import { total } from "../game/history.js";
import { nameOf } from "../game/wording.js";
import { h, s } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { capital, lower, t } from "../lib/words.js";
import { axes } from "./axes.js";
import { fitted } from "./fitted.js";
import { priceRange, trace } from "./scale.js";

/**
 * One side's orders, with the highest bid or the lowest ask first.
 * @param {Lot[]} book
 * @param {string} side
 */
function queue(book, side) {
  return book
    .filter((lot) => lot.side === side)
    .sort((a, b) => (side === "buy" ? b.price - a.price : a.price - b.price));
}

/** @param {Lot[]} lots */
function stairs(lots) {
  let units = 0;
  return lots.flatMap(({ qty, price }) => {
    units += qty;
    return [
      [units - qty, price],
      [units, price],
    ];
  });
}

/** @param {Market} market */
function curves({ book, quote }) {
  const sides = ["buy", "sell"]
    .map((side) => ({ side, steps: stairs(queue(book, side)) }))
    .filter(({ steps }) => steps.length);
  // One absurd limit must not flatten the rest.
  const sane = (/** @type {number} */ price) =>
    Math.max(quote.price * 0.4, Math.min(quote.price * 1.8, price));
  const range = priceRange([quote.price, ...book.map((lot) => sane(lot.price))]);
  const widest = Math.max(1, ...sides.map(({ steps }) => steps[steps.length - 1][0]));
  return fitted("curves", t("auction.label", quote), (width, height) => {
    const { x, y, left, rules } = axes(width, height, [0, widest], range);
    const curve = (/** @type {typeof sides[0]} */ { side, steps }) => {
      const points = steps.map(([units, price]) => [x(units), y(sane(price))]);
      const [endX, endY] = points[points.length - 1];
      return s(
        "g",
        { class: side },
        s("path", { class: "line", d: trace(points) }),
        s(
          "text",
          { x: Math.max(endX, left + 60), y: endY + (side === "buy" ? 13 : -5) },
          lower(`auction.curve_${side}`),
        ),
      );
    };
    return [
      rules,
      sides.map(curve),
      quote.volume > 0 && s("circle", { class: "today", cx: x(quote.volume), cy: y(quote.price), r: 5 }),
    ];
  });
}

/**
 * The traders on one side. All the caravan's orders are shown as one line.
 * @param {Desk} desk
 * @param {Lot[]} book
 * @param {string} side
 */
function crowd(desk, book, side) {
  const lots = queue(book, side);
  const rungs = lots.filter((lot) => lot.account === "caravan");
  const caravan = {
    ...rungs[0],
    qty: total(rungs, (lot) => lot.qty),
    filled: total(rungs, (lot) => lot.filled),
  };
  const row = (/** @type {Lot} */ { account, qty, price, filled, kind }) =>
    h(
      "tr",
      { class: !filled && "unfilled" },
      h(
        "th",
        { scope: "row" },
        portrait(account),
        account === "patron"
          ? t("common.you")
          : account === "caravan"
            ? t("auction.caravan")
            : capital(nameOf(desk, account)),
        kind === "forced" && h("em", {}, ` ${lower("auction.forced")}`),
      ),
      h("td", {}, price),
      h("td", {}, h("b", {}, filled), `/${qty}`),
    );
  const head = [t(`auction.${side}`), lower("auction.limit"), lower("auction.filled")].map((words) =>
    h("th", { scope: "col" }, words),
  );
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, head)),
    h(
      "tbody",
      {},
      lots.filter((lot) => lot.account !== "caravan").map(row),
      rungs.length > 0 && row(caravan),
    ),
  );
}

/** @param {Desk} desk @param {Market} market */
export function auction(desk, market) {
  return [
    h(
      "div",
      { class: "auction" },
      h(
        "div",
        {},
        curves(market),
        h("small", {}, explained(t(market.quote.volume ? "auction.met" : "cause.no_trade", market.quote))),
      ),
      h("div", {}, crowd(desk, market.book, "buy"), crowd(desk, market.book, "sell")),
    ),
  ];
}
