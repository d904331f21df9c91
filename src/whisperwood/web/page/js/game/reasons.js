// Why a price moved: first what pushed it that way, then what held it back.

import { arrow } from "../art/tokens.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { t } from "../lib/words.js";
import { legendSpans, total } from "./history.js";

const FLOWS = ["patron", "creatures", "forced"];

/** What the wood bought from the caravan, less what it sold to it. @param {Market | undefined} market */
const appetite = (market) =>
  total(market?.causes ?? [], ({ kind, amount }) => (FLOWS.includes(kind) ? amount : 0));

/**
 * Yesterday's orders held the price up or down, so their absence moves it too.
 * @param {Market} market
 * @param {Market | undefined} eve
 * @returns {Cause[]}
 */
function rebound(market, eve) {
  const way = Math.sign(market.quote.price - market.quote.before);
  const [then, now] = [appetite(eve), appetite(market)];
  return way * then < 0 && way * now > way * then ? [{ kind: "rebound", amount: -then }] : [];
}

/** @param {Cause} cause */
function reason({ kind, amount }) {
  const direction = amount > 0 ? "up" : "down";
  const words = t(`cause.${kind}_${direction}`, { amount: Math.abs(amount) });
  return h("span", { class: "reason" }, arrow(direction), explained(words), " ");
}

/**
 * The reasons for a good's price on one day. There is always at least one.
 * @param {PastDay[]} days
 * @param {number} day
 * @param {string} good
 */
export function reasons(days, day, good) {
  const market = days[day - 1].markets[good];
  const { before, price, volume } = market.quote;
  const running = legendSpans(days, good).some(({ first, last }) => first <= day && day <= last);
  const named = market.causes.map((cause) =>
    cause.kind === "legend" && !running ? { ...cause, kind: "faded" } : cause,
  );
  const causes = [...named, ...rebound(market, days[day - 2]?.markets[good])];
  const against = causes.filter(({ amount }) => amount * (price - before) < 0);
  const along = causes.filter((cause) => !against.includes(cause));
  const plain = !volume ? "no_trade" : along.length ? "" : "balanced";
  return [
    along.map(reason),
    plain && [explained(t(`cause.${plain}`)), " "],
    against.length > 0 && h("span", { class: "against" }, t("cause.against"), " ", against.map(reason)),
  ];
}
