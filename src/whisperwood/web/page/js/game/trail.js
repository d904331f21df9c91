// A story going from mouth to mouth, in the words that each used.

import { portrait } from "../art/drawings.js";
import { h } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";
import { quote } from "../parley/transcript.js";
import { nameOf, spoken, stockWords, translated } from "./wording.js";

/** @param {string} who @param {string} mood @param {Child} caption @param {Child} words @param {string} [kind] */
export function mouth(who, mood, caption, words, kind = "") {
  return h("li", { class: kind }, portrait(who, mood), h("span", {}, h("small", {}, caption), " ", words));
}

/** @param {Scene} scene @param {Telling} telling @param {boolean} dated with the day, the price and its trade */
export function told({ desk, days }, { day, who, kind, source, heard, claim, bought, price }, dated) {
  const facts = { who: nameOf(desk, who), other: nameOf(desk, source), good: claim.good, price, day };
  const how = !heard ? "own" : heard.move !== null && kind === "retells" ? "yours" : kind;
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

/** The words of a whisper, a paid rumour or a pitch. @param {Scene} scene @param {number} day @param {number} place */
export function patronsWords({ days }, day, place, english = "") {
  const turn = days[day - 1].parleys.find(({ move }) => move === place);
  if (turn) return translated(turn.words, turn.words_translated);
  /** @type {Move} */
  const { words, good, claim } = days[day - 1].moves[place];
  return { lang: "", words: words || stockWords({ good, direction: claim }, english) };
}

/** The utterance that some tellings came from. @param {Scene} scene @param {Utterance} heard */
function origin(scene, { day, kind, speaker, hearers, move, words }) {
  const who = nameOf(scene.desk, speaker === "patron" ? hearers[0] : speaker);
  if (move === null) {
    const line = quote(spoken(scene.days[day - 1].voices[speaker]));
    return mouth(speaker, "calm", t("trail.said", { who }), line, "source");
  }
  const caption = t(kind === "rumour" ? "trail.you_paid" : "trail.you", { who });
  return mouth("patron", "calm", caption, quote(patronsWords(scene, day, move, words)), "source");
}

/** One day's tellings, each under the words that it came from. @param {Scene} scene @param {PastDay} day */
export function passing(scene, day) {
  // New stories come first, or they would be drawn as branches of the story above them.
  const tellings = day.tellings.toSorted((a, b) => Number(!b.heard) - Number(!a.heard));
  const branch = (/** @type {Telling[]} */ group) => [
    group[0].heard && origin(scene, group[0].heard),
    group.map((telling) => told(scene, telling, false)),
  ];
  return h(
    "ol",
    { class: "trail" },
    [...Map.groupBy(tellings, ({ heard }) => heard?.id).values()].map(branch),
  );
}
