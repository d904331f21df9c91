// What a move would bring: the rules exactly, and the minds only vaguely.

import { portrait } from "../art/drawings.js";
import { goodToken, pebbles } from "../art/tokens.js";
import { priceChart } from "../charts/prices.js";
import { verdictAt } from "../game/law.js";
import { moodOf } from "../game/moods.js";
import { nameOf, namesOf } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { lower, signed, t } from "../lib/words.js";

/** @param {string} key @param {Child} value */
function line(key, value) {
  return h("div", { "data-line": key }, h("dt", {}, explained(t(`outlook.${key}`))), h("dd", {}, value));
}

/** @param {Move} move @param {Preview} seen */
function likelyFill(move, { fills, price }) {
  if (!move.qty) return null;
  if (!fills) return line("fill", lower("outlook.no_fill"));
  return line(
    "fill",
    lower(fills < move.qty ? "outlook.part_fill" : "outlook.full_fill", { fills, price, qty: move.qty }),
  );
}

/** @param {Move} move @param {Preview} seen */
function cost(move, seen) {
  if (move.move === "sell" && seen.price) return line("proceeds", pebbles(seen.fills * seen.price));
  if (!seen.cost) return line("cost", lower("outlook.free"));
  return line(move.qty ? "most_cost" : "cost", pebbles(seen.cost));
}

/** @param {Desk} desk @param {Preview} seen */
function heat(desk, seen) {
  const parts = [
    seen.heat !== 0 && signed(seen.heat),
    seen.heat_later > 0 && lower("outlook.heat_later", { amount: seen.heat_later }),
    seen.exposure > 0 &&
      lower("outlook.exposure", { amount: seen.exposed_heat, chance: Math.round(seen.exposure * 100) }),
  ].filter(Boolean);
  const total = desk.heat + seen.heat + seen.heat_later;
  const verdict = verdictAt(desk, total);
  const warning =
    total > desk.heat &&
    verdict !== "dismissed" &&
    t("outlook.crosses", { amount: total, verdict: lower(`verdict.${verdict}`) });
  return [
    line("heat", parts.join(", ") || lower("outlook.none")),
    warning && line("danger", h("span", { class: "down" }, warning)),
  ];
}

/** @param {Desk} desk @param {Move} move @param {Preview} seen */
export function outlook(desk, move, seen) {
  const believers = ["likely", "maybe", "unlikely"].map((odds) => {
    const folk = Object.keys(seen.believers).filter((who) => seen.believers[who] === odds);
    return folk.length > 0 && line(odds, namesOf(desk, folk));
  });
  const feelings = Object.entries(seen.feelings).map(
    ([who, change]) => `${nameOf(desk, who)}\u00a0${signed(change)}`,
  );
  return h(
    "dl",
    {},
    seen.true !== null &&
      line(
        "truth",
        h("span", { class: `stamp ${seen.true}` }, t(seen.true ? "outlook.true" : "outlook.bait")),
      ),
    believers,
    likelyFill(move, seen),
    cost(move, seen),
    seen.margin > 0 && line("margin", pebbles(seen.margin)),
    seen.daily_fee > 0 && line("fee", pebbles(seen.daily_fee)),
    seen.interest > 0 && line("interest", pebbles(seen.interest)),
    Object.entries(seen.floors).map(([good, floor]) => line("floor", [goodToken(good), " ", floor])),
    feelings.length > 0 && line("feelings", feelings.join(", ")),
    heat(desk, seen),
    line(
      "worst",
      seen.worst_loss ? pebbles(seen.worst_loss) : lower(move.claim ? "outlook.trust" : "outlook.none"),
    ),
  );
}

/** The slip covers the ledger, so it repeats what matters: the creature, or else the price. @param {Scene} scene @param {Move} move */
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
