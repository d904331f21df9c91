// The turns of a parley, in words.

import { claimToken } from "../art/tokens.js";
import { nameOf, translated } from "../game/wording.js";
import { h, unseen } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";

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
function verdict(desk, { response: { heard, appeal, taste, stance }, failure, lets_go }) {
  if (failure) return t("parley.stand_in", { cause: lower(`outage.${failure.replace(" ", "_")}`) });
  if (!heard) return t("parley.nothing_heard");
  return [
    h("b", { class: stance }, t("parley.stance", { stance: lower(`stance.${stance}`) })),
    " ",
    "against" in heard ? lower("parley.slur_on", { who: nameOf(desk, heard.against) }) : claimToken(heard),
    ` · ${lower(`taste.${taste}`, { appeal: lower(`appeal.${appeal}`) })}`,
    lets_go && "good" in lets_go && [" · ", lower("trail.lets_go"), " ", claimToken(lets_go)],
  ];
}

/** @param {Desk} desk @param {ParleyTurn} turn */
export function answer(desk, turn) {
  return [quote(translated(turn.response.say, turn.translations)), h("small", {}, verdict(desk, turn))];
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
