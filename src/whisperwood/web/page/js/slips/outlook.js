// What a move would bring: the rules exactly, and the minds only vaguely.

import { goodToken, pebbles } from "../art/tokens.js";
import { nameOf, namesOf } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { lower, signed, t } from "../lib/words.js";

/** @param {string} key @param {Child} value */
function line(key, value) {
  return h("div", { "data-line": key }, h("dt", {}, explained(t(`outlook.${key}`))), h("dd", {}, value));
}

/** @param {Move} move @param {Preview} seen */
function fill(move, { fills, price }) {
  if (!move.qty) return null;
  if (!fills) return line("fill", lower("outlook.no_fill"));
  return line(
    "fill",
    lower(fills < move.qty ? "outlook.part_fill" : "outlook.full_fill", { fills, price, qty: move.qty }),
  );
}

/** @param {Preview} seen */
function heat(seen) {
  const parts = [
    seen.heat !== 0 && signed(seen.heat),
    seen.heat_later > 0 && lower("outlook.heat_later", { amount: seen.heat_later }),
    seen.exposure > 0 &&
      lower("outlook.exposure", { amount: seen.exposed_heat, chance: Math.round(seen.exposure * 100) }),
  ].filter(Boolean);
  return line("heat", parts.join(", ") || lower("outlook.none"));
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
    fill(move, seen),
    line(
      move.qty && seen.cost ? "most_cost" : "cost",
      seen.cost ? pebbles(seen.cost) : lower("outlook.free"),
    ),
    seen.margin > 0 && line("margin", pebbles(seen.margin)),
    seen.daily_fee > 0 && line("fee", pebbles(seen.daily_fee)),
    seen.interest > 0 && line("interest", pebbles(seen.interest)),
    Object.entries(seen.floors).map(([good, floor]) => line("floor", [goodToken(good), " ", floor])),
    feelings.length > 0 && line("feelings", feelings.join(", ")),
    heat(seen),
    line(
      "worst",
      seen.worst_loss ? pebbles(seen.worst_loss) : lower(move.claim ? "outlook.trust" : "outlook.none"),
    ),
  );
}
