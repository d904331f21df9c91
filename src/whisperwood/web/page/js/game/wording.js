// The game's facts, in words.

import { listed, lower, t, worded } from "../lib/words.js";

/** @param {Desk} desk @param {string} who a creature, or another account */
export function nameOf(desk, who) {
  return desk.creatures[who]?.character.name ?? (who && lower(`account.${who}`));
}

/** @param {Desk} desk @param {string[]} folk */
export function namesOf(desk, folk) {
  return listed(folk.map((who) => nameOf(desk, who)));
}

/** @param {Desk} desk @param {"event" | "entry" | "opening"} section @param {Happening} event */
export function tell(desk, section, event) {
  return t(`${section}.${event.kind}`, {
    ...event,
    who: nameOf(desk, event.who),
    other: nameOf(desk, event.other),
  });
}

/** @param {Move} move */
export function purposeOf(move) {
  return move.purpose ?? (move.to === "magistrate" ? "cool" : move.claim ? "rumour" : "warm");
}

/** @param {Desk} desk @param {Move} move @param {Tale[]} legends */
export function describe(desk, move, legends) {
  const alone = move.move === "ally" && move.partner === "patron";
  const kind = move.move === "bribe" ? purposeOf(move) : alone ? "pact" : move.move;
  const legend = legends.find((tale) => tale.id === move.legend);
  return t(`move.${kind}`, {
    ...move,
    who: nameOf(desk, move.to ?? ""),
    other: nameOf(desk, move.partner ?? ""),
    claim: move.claim && lower(`claim.${move.claim}`, { good: move.good }),
    legend: legend && worded(legend.title),
  });
}

/** @param {NonNullable<Desk["foresight"]>} card @param {number} today */
export function landing(card, today) {
  if (card.latest === today) return lower("card.today");
  if (card.earliest === card.latest) return lower("card.on", { day: card.latest });
  return lower(card.earliest === today ? "card.soon" : "card.between", card);
}

/** A council file is shown by its name, without its folder. @param {string} council */
export function councilName(council) {
  return council.split(/[\\/]/).at(-1) ?? council;
}
