// The preview of a move. It is exact about the rules, but can only guess what the creatures will do.

import { portrait } from "../art/drawings.js";
import { goodToken, pebbles } from "../art/tokens.js";
import { priceChart } from "../charts/prices.js";
import {
  about,
  endWords,
  fillWords,
  range,
  sentenceWords,
  supposing,
  verdictWords,
} from "../game/forecast.js";
import { moodOf } from "../game/moods.js";
import { nameOf, namesOf } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { capital, lower, signed, t } from "../lib/words.js";
import { growersOf } from "./fields.js";

/** @param {string} key @param {Child} value */
function line(key, value) {
  return h("div", { "data-line": key }, h("dt", {}, explained(t(`outlook.${key}`))), h("dd", {}, value));
}

/** @param {string} likely @param {string | false} bounds */
function estimate(likely, bounds) {
  return [likely, bounds && h("small", {}, bounds)];
}

/** @param {Case} one */
function warnings({ verdict, worst, later, looming, margin_call }) {
  const convicts = verdict.sentence !== "dismissed";
  return [
    convicts && t("outlook.tonight", { verdict: verdictWords(verdict) }),
    worst.sentence !== verdict.sentence &&
      t("outlook.at_worst", { verdict: (convicts ? sentenceWords : verdictWords)(worst) }),
    later > 0 &&
      looming.sentence !== "dismissed" &&
      t("outlook.looming", { verdict: sentenceWords(looming) }),
    margin_call && t("outlook.margin_call"),
  ].filter(Boolean);
}

/** One way that tonight may go, with all of today's moves. @param {Move} move @param {Case} one */
function tonight({ move, qty = 0 }, one) {
  const { fill, heat, later, fortune } = one;
  const [given, dangers, filled] = [supposing(one), warnings(one), fill && fillWords(fill, qty)];
  const sum = fill ? fill.units.likely * fill.price.likely : 0;
  const spread = heat.low < heat.high && lower("outlook.between", { range: range(heat) });
  return h(
    "section",
    { class: given && "case" },
    given && h("h3", {}, capital(given)),
    h(
      "dl",
      {},
      filled && line("fill", estimate(filled.likely, filled.bounds)),
      sum > 0 && line(move === "buy" || move === "cover" ? "outlay" : "proceeds", pebbles(sum)),
      (heat.high > 0 || !given) &&
        line("heat", heat.high ? estimate(about(heat), spread) : lower("outlook.none")),
      later > 0 && line("later", lower("outlook.heat_later", { amount: later })),
      fortune !== null && line("end", endWords(fortune)),
    ),
    dangers.length > 0 && h("p", { class: "down", "data-line": "danger" }, explained(dangers.join(" "))),
  );
}

/**
 * @param {Session} session
 * @param {Move} move
 * @param {Preview} seen
 * @param {string[] | null} [deaf] those who will not hear the claim in the words; null while they are reading
 */
export function outlook({ desk }, move, seen, deaf = []) {
  const believers = ["likely", "maybe", "unlikely"].map((odds) => {
    const folk = Object.keys(seen.believers).filter(
      (who) => seen.believers[who] === odds && !deaf?.includes(who),
    );
    return folk.length > 0 && line(odds, namesOf(desk, folk));
  });
  const feelings = Object.entries(seen.feelings).map(
    ([who, change]) => `${nameOf(desk, who)}\u00a0${signed(change)}`,
  );
  const terms = h(
    "dl",
    {},
    seen.true !== null &&
      line(
        deaf?.length === 0 ? "truth" : "truth_if",
        h("span", { class: `stamp ${seen.true}` }, t(seen.true ? "outlook.true" : "outlook.bait")),
      ),
    believers,
    move.claim && line("growers", growersOf(desk, move.good ?? "")),
    seen.cost > 0 && line(move.qty ? "most_cost" : "cost", pebbles(seen.cost)),
    seen.margin > 0 && line("margin", pebbles(seen.margin)),
    seen.daily_fee > 0 && line("fee", pebbles(seen.daily_fee)),
    seen.interest > 0 && line("interest", pebbles(seen.interest)),
    Object.entries(seen.floors).map(([good, floor]) => line("floor", [goodToken(good), " ", floor])),
    feelings.length > 0 && line("feelings", feelings.join(", ")),
    seen.exposure > 0 && line("exposure", t("common.percent", { amount: Math.round(seen.exposure * 100) })),
    (move.move === "short" || move.move === "lend") && line("worst", pebbles(seen.worst_loss)),
  );
  const cases = seen.forecast.cases.map((one) => tonight(move, one));
  // With several cases the terms go first, or they would seem to belong to the last case.
  return move.qty && cases.length === 1 ? [cases, terms] : [terms, cases];
}

/**
 * The slip hides the ledger, so it repeats the facts about the move's creature, or else its good's price.
 * @param {Scene} scene
 * @param {Move} move
 */
export function context(scene, { to = "", good }) {
  const creature = scene.desk.creatures[to];
  if (!creature) return good && priceChart(scene, good, {})[0];
  const regard = t("dossier.toward_you", {
    regard: lower(`regard.${creature.regard}`),
    points: signed(creature.feelings.patron),
  });
  return h(
    "p",
    {},
    portrait(to, moodOf(scene, to)),
    h("span", {}, t(`temperament.${creature.character.temperament}`), " ", regard),
  );
}
