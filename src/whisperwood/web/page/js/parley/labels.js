// A scripted creature cannot read, so the page tells a typed question or greeting by its key words.

import { gist } from "../game/gist.js";
import { keysUnder, lower } from "../lib/words.js";

const ABOUT_GOOD = ["sign", "forecast", "stock", "news", "price"];
const ABOUT_SOMEONE = ["source", "opinion", "why"];

/** @param {string} words */
function spaced(words) {
  return ` ${words
    .toLowerCase()
    .split(/\P{L}+/u)
    .join(" ")
    .trim()} `;
}

/**
 * The labels for words that are a question or small talk, and otherwise null.
 * @param {Desk} desk
 * @param {string} to
 * @param {string} words
 * @returns {Partial<Move> | null}
 */
export function actIn(desk, to, words) {
  const said = spaced(words);
  const has = (/** @type {string} */ cue, start = "") =>
    new RegExp(`${start} (?:${lower(cue)}) `, "u").test(said);
  const first = (/** @type {string} */ table) => keysUnder(table).find((kind) => has(`${table}.${kind}`));
  const { good } = gist(desk, words);
  const named = Object.keys(desk.creatures).find(
    (who) => who !== to && said.includes(spaced(desk.creatures[who].character.name)),
  );
  if (words.trim().endsWith("?") || has("cues.question", "^")) {
    const cue = first("cues_asks") ?? (named ? "opinion" : good ? "sign" : "unknown");
    const kind = cue === "opinion" && good && !named ? "forecast" : cue;
    const about = named ?? (has("cues.me") ? "patron" : has("cues.them") ? "them" : undefined);
    return {
      act: `asks ${kind}`,
      ...(ABOUT_GOOD.includes(kind) && { good }),
      ...(ABOUT_SOMEONE.includes(kind) && { about }),
    };
  }
  const act = !good && first("cues_talk");
  if (act === "for") return named && !has("cues.not") ? { act, about: named } : null;
  return act ? { act } : null;
}
