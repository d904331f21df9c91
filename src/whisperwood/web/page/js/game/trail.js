// A story going from mouth to mouth, in the words that each used.

import { portrait } from "../art/drawings.js";
import { h } from "../lib/dom.js";
import { term } from "../lib/terms.js";
import { lower, t } from "../lib/words.js";
import { quote } from "../parley/transcript.js";
import { nameOf, spoken, stockWords, translated } from "./wording.js";

/** @param {string} who @param {string} mood @param {Child} caption @param {Child} words @param {string} [kind] */
export function mouth(who, mood, caption, words, kind = "") {
  return h("li", { class: kind }, portrait(who, mood), h("span", {}, h("small", {}, caption), " ", words));
}

/** The label on words that are not a model's own, though a model plays the creature. @param {Voice} voice */
export function voiceLabel({ stand_in, plain }) {
  const name = stand_in ? "stand_in" : plain && "plain_words";
  return name && h("small", { class: "voice-label" }, term(name, lower(`term.${name}.name`)));
}

/** What a creature said aloud. @param {Voice} voice */
export function speech(voice) {
  return [voice.say ? quote(spoken(voice)) : h("small", {}, lower("voice.silent")), " ", voiceLabel(voice)];
}

/** Who told a story, and where they had it from. @param {Desk} desk @param {Telling} telling */
export function captionOf(desk, { who, kind, source, heard, claim }) {
  const how = kind !== "retells" ? kind : !heard ? "own" : heard.move !== null ? "yours" : kind;
  return t(`trail.${how}`, { who: nameOf(desk, who), other: nameOf(desk, source), good: claim.good });
}

/** @param {Scene} scene @param {Telling} telling @param {boolean} dated with the day, the price and its trade */
export function told({ desk, days }, telling, dated) {
  const { day, who, kind, claim, bought, price } = telling;
  const { voices, quarrel } = days[day - 1];
  const trade = lower(`trail.${bought > 0 ? "bought" : bought < 0 ? "sold" : "no_trade"}`, {
    price,
    qty: Math.abs(bought),
  });
  const how = captionOf(desk, telling);
  const caption = dated ? `${t("common.day", { day })} · ${how} · ${trade}` : how;
  if (kind === "denies" && quarrel) return mouth(who, "angry", caption, speech(quarrel.denial), kind);
  const mood = kind === "scoffs" ? "wary" : claim.direction === "up" ? "eager" : "worried";
  return mouth(who, mood, caption, speech(voices[who]), kind);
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
    const line = speech(scene.days[day - 1].voices[speaker]);
    return mouth(speaker, "calm", t("trail.said", { who }), line, "source");
  }
  const caption = t(kind === "rumour" ? "trail.you_paid" : "trail.you", { who });
  return mouth("patron", "calm", caption, quote(patronsWords(scene, day, move, words)), "source");
}

/** One day's tellings, each under the words that it came from. @param {Scene} scene @param {Telling[]} all */
export function passing(scene, all) {
  // New stories come first, or they would be drawn as branches of the story above them.
  const tellings = all.toSorted((a, b) => Number(!b.heard) - Number(!a.heard));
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
