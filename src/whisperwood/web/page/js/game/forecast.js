// A forecast, in words.

import { listed, lower, number } from "../lib/words.js";

/** @param {{low: number, high: number}} span */
export function range({ low, high }) {
  return low === high ? number(low) : lower("common.range", { low, high });
}

/** @param {Span} span */
export function about(span) {
  return span.low === span.high ? range(span) : lower("outlook.about", { amount: span.likely });
}

/** What a case takes for granted, or "" if it is the only one. @param {Case | Fill} one */
export function supposing({ landing, holds, chance }) {
  const legends = Object.entries(holds).map(([good, held], _, all) =>
    lower(`outlook.holds_${held}`, { good, n: all.length }),
  );
  const odds = legends.length ? ` (${lower("common.percent", { amount: Math.round(chance * 100) })})` : "";
  const card = landing === null ? [] : [lower(`outlook.landing_${landing}`)];
  return listed([...card, ...legends]) + odds;
}

/**
 * How an order will probably fill, and the full range of what could happen.
 * @param {Fill} fill
 * @param {number} qty
 */
export function fillWords({ units, price, lapses }, qty) {
  if (lapses) return { likely: lower("outlook.lapses"), bounds: "" };
  const some = (/** @type {number} */ most, /** @type {number} */ least) =>
    most ? (least < qty ? "part" : "full") : "no";
  const likely = { units: units.likely, qty, price: price.likely };
  const bounds = { units: range(units), qty, price: range(price) };
  return {
    likely: lower(`outlook.${some(units.likely, units.likely)}_fill`, likely),
    bounds: lower(`outlook.${some(units.high, units.low)}_range`, bounds),
  };
}

/** The sentence that a hearing would pass. @param {Pick<Verdict, "sentence" | "fine">} verdict */
export function sentenceWords({ sentence, fine }) {
  return lower(`verdict.${sentence}`, { fine });
}

/** Tonight's ruling. For a summons, it also names the sentence that would follow. @param {Verdict} verdict */
export function verdictWords(verdict) {
  return lower(`verdict.${verdict.ruling}`, { fine: verdict.fine, sentence: sentenceWords(verdict) });
}

/** How the game would end. @param {number} fortune */
export function endWords(fortune) {
  return lower(fortune < 0 ? "outlook.end_short" : "outlook.end_clear", { amount: Math.abs(fortune) });
}
