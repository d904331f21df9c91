// The turns of a parley, in words.

import { claimToken } from "../art/tokens.js";
import { nameOf, translated } from "../game/wording.js";
import { h, unseen } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";
import { causeOf, claimWords, hears } from "./hearing.js";

/** @param {ParleyTurn} turn */
export function answerMood({ response: { heard, taste, stance } }) {
  if (!heard) return "calm";
  if (taste === "hate" || stance === "refuses") return "angry";
  if (stance === "doubts") return "wary";
  return taste === "love" ? "glad" : "against" in heard || heard.direction === "down" ? "worried" : "eager";
}

/** @param {{lang: string, words: string}} speech */
export function quote({ lang, words }) {
  return h("q", { lang }, words || "…");
}

/** How the creature understood the words. @param {Desk} desk @param {ParleyTurn} turn */
function verdict(desk, { to, response, failure, lets_go, words_translated }) {
  const { heard, appeal, taste, stance, reading, strength, also } = response;
  if (failure) return t("parley.stand_in", { cause: causeOf(failure) });
  if (!heard && !reading) return t("parley.nothing_heard");
  // Only a suggestion has translations, and there is no need to say what one of those means.
  if (!heard) return reading && !Object.keys(words_translated).length && hears(desk, to, reading, null);
  const judged = (/** @type {string} */ belief, /** @type {Claim | Slur} */ claim) => [
    h("b", { class: belief }, t("parley.stance", { stance: lower(`stance.${belief}`) })),
    " ",
    "against" in claim ? claimWords(desk, claim) : claimToken(claim),
  ];
  return [
    judged(strength ?? stance, heard),
    also && [" · ", judged(also.strength, also.claim)],
    ` · ${lower(`taste.${taste}`, { appeal: lower(`appeal.${appeal}`) })}`,
    lets_go && "good" in lets_go && [" · ", lower("trail.lets_go"), " ", claimToken(lets_go)],
  ];
}

/** @param {Desk} desk @param {ParleyTurn} turn */
export function answer(desk, turn) {
  const plain = turn.plain && [
    " ",
    h("i", { class: "plain-words", title: t("parley.plain_why") }, lower("parley.plain")),
  ];
  return [
    quote(translated(turn.response.say, turn.translations)),
    h("small", {}, verdict(desk, turn), plain),
  ];
}

/** @param {string} side @param {string} speaker @param {Child[]} words */
function bubble(side, speaker, ...words) {
  return h("li", { class: side }, unseen(`${speaker} `), ...words);
}

/** @param {Desk} desk @param {ParleyTurn} turn */
export function exchange(desk, turn) {
  return [
    bubble("mine", t("common.you"), translated(turn.words, turn.words_translated).words),
    bubble(`theirs ${turn.failure ? "stand-in" : ""}`, nameOf(desk, turn.to), answer(desk, turn)),
  ];
}

/** @param {Desk} desk @param {Answering} answering @param {boolean} seated */
export function pending(desk, { to, words, translations, so_far }, seated) {
  return [
    bubble("mine", t("common.you"), translated(words, translations).words),
    bubble(
      "theirs writing",
      nameOf(desk, to),
      quote({ lang: "en", words: so_far }),
      !seated && h("small", {}, t("plan.unseated")),
    ),
  ];
}
