// A creature's reading of the player's words, in words.

import { nameOf } from "../game/wording.js";
import { keysUnder, lower, t } from "../lib/words.js";

/** @typedef {Understood["heard"]} Heard */

/** @param {Desk} desk @param {NonNullable<Heard>} heard */
export function claimWords(desk, heard) {
  return "against" in heard
    ? lower("parley.slur_on", { who: nameOf(desk, heard.against) })
    : lower(`claim.${heard.direction}`, { good: heard.good });
}

/** @param {Desk} desk @param {string} to @param {Reading} reading @param {Heard} heard the claim that it would judge */
export function hears(desk, to, { act, claims, good, about, appeal }, heard) {
  const who = nameOf(desk, to);
  if (heard) {
    const claim = [heard, ...claims.slice(1)].map((it) => claimWords(desk, it)).join(", ");
    return t("hearing.hears", {
      n: 1,
      who,
      what: lower("hearing.by", { claim, appeal: lower(`appeal.${appeal}`) }),
    });
  }
  const subject = about in desk.creatures ? nameOf(desk, about) : about && lower(`hearing.${about}`);
  const kind = act.replace(" ", "_");
  const specific = (good || about) && keysUnder("act").includes(`${kind}_of`);
  const what = lower(`act.${kind}${specific ? "_of" : ""}`, { good, who: subject });
  return t(act.startsWith("asks") ? "hearing.question" : "hearing.hears", { n: 1, who, what });
}

/** @param {string} failure */
export function causeOf(failure) {
  return lower(`outage.${failure.replace(" ", "_")}`);
}

/** The reading that a move's labels stand for. @param {Move} move @returns {{reading: Reading, heard: Heard}} */
export function meant({ good, claim, against, act, about, appeal }) {
  const heard = against ? { against } : claim ? { good, direction: claim } : null;
  const reading = {
    act: against ? "against" : claim ? "claim" : (act ?? "chat"),
    claims: claim ? [heard] : [],
    good: (!claim && good) || null,
    about: against ?? about ?? "",
    appeal: appeal ?? "reason",
  };
  return /** @type {{reading: Reading, heard: Heard}} */ ({ reading, heard });
}

/** Whether the words were read as their labels mean them. @param {Move} move @param {Reading} read */
export function asMeant(move, read) {
  const { reading, heard } = meant(move);
  const gist = (/** @type {Reading} */ it) =>
    JSON.stringify([it.act, it.claims, it.good, it.about, heard && it.appeal]);
  return gist(reading) === gist(read);
}
