// A story going from mouth to mouth, in the words that each used.

import { portrait } from "../art/drawings.js";
import { h } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";
import { quote } from "../parley/transcript.js";
import { nameOf, spoken } from "./wording.js";

/** @param {string} who @param {string} mood @param {Child} caption @param {Child} words @param {string} [kind] */
export function mouth(who, mood, caption, words, kind = "") {
  return h("li", { class: kind }, portrait(who, mood), h("span", {}, h("small", {}, caption), " ", words));
}

/** @param {Scene} scene @param {Telling} telling @param {boolean} dated with the day, the price and its trade */
export function told({ desk, days }, { day, who, kind, source, claim, bought, price }, dated) {
  const facts = { who: nameOf(desk, who), other: nameOf(desk, source), good: claim.good, price, day };
  const how = source === "patron" ? "yours" : source ? kind : "own";
  const trade = lower(`trail.${bought > 0 ? "bought" : bought < 0 ? "sold" : "no_trade"}`, {
    ...facts,
    qty: Math.abs(bought),
  });
  const caption = dated
    ? `${t("common.day", facts)} · ${t(`trail.${how}`, facts)} · ${trade}`
    : t(`trail.${how}`, facts);
  const mood = kind === "scoffs" ? "wary" : claim.direction === "up" ? "eager" : "worried";
  return mouth(who, mood, caption, quote(spoken(days[day - 1].voices[who])), kind);
}

/** One day's, each after the words that it answers. @param {Scene} scene @param {PastDay} day */
export function passing(scene, day) {
  const yesterday = scene.days[day.day - 2]?.voices ?? {};
  const from = (/** @type {[string, Telling[]]} */ [source, tellings]) => [
    yesterday[source]?.expects &&
      mouth(
        source,
        "calm",
        t("trail.said", { who: nameOf(scene.desk, source) }),
        quote(spoken(yesterday[source])),
        "source",
      ),
    tellings.map((telling) => told(scene, telling, false)),
  ];
  return h("ol", { class: "trail" }, [...Map.groupBy(day.tellings, ({ source }) => source)].map(from));
}
