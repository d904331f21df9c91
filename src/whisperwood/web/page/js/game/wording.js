// The game's facts, in words.

import { keysUnder, language, listed, lower, t, worded } from "../lib/words.js";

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

/** @param {Desk} desk @param {Move} move @param {Tale[]} legends */
export function describe(desk, move, legends) {
  const alone = move.move === "ally" && move.partner === "patron";
  const kind = move.move === "bribe" ? move.purpose : alone ? "pact" : move.move;
  const legend = legends.find((tale) => tale.id === move.legend);
  return t(`move.${kind}`, {
    ...move,
    who: nameOf(desk, move.to ?? ""),
    other: nameOf(desk, move.partner ?? ""),
    claim: move.claim && lower(`claim.${move.claim}`, { good: move.good }),
    legend: legend && worded(legend.title),
  });
}

/** @param {NonNullable<Desk["foresight"]>} card @param {Desk} desk */
export function landing(card, { day: today, last_day }) {
  if (card.latest > last_day) return lower("card.or_never", { day: last_day });
  if (card.latest === today) return lower("card.today");
  if (card.earliest === card.latest) return lower("card.on", { day: card.latest });
  return lower(card.earliest === today ? "card.soon" : "card.between", card);
}

/** A built-in council is named in the player's language, and a file without its folder. @param {string} council */
export function councilName(council) {
  return keysUnder("council_name").includes(council) ? lower(`council_name.${council}`) : fileName(council);
}

/** @param {string} path */
export function fileName(path) {
  return path.split(/[\\/]/).at(-1) ?? path;
}

/** A model speaks English, and a scripted creature the player's language. @param {Voice | undefined} voice */
export function spoken(voice) {
  return translated(voice?.say ?? "", voice?.translations ?? {});
}

/** @param {string} english @param {By<string>} translations */
export function translated(english, translations) {
  const words = translations[language];
  return { lang: words ? language : "en", words: words ?? english };
}

/**
 * A built-in whisper in the player's language. A model is always sent the English.
 * @param {{good?: string | null, direction?: string | null}} claim
 * @param {string} english
 */
export function stockWords({ good, direction }, english) {
  return language === "en" ? english : t(`slip.stock_${direction}`, { good });
}

/** A sandbox has no debt to pay, and is neither won nor lost. @param {Desk["outcome"]} outcome @param {boolean} sandbox */
export function endingOf(outcome, sandbox) {
  return sandbox && outcome !== "exiled" ? "finished" : outcome;
}
