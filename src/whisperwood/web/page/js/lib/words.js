// The catalogue of the page's phrases, in the language that the browser asks for or the player chose.

import { recall, remember } from "./memory.js";

export const LANGUAGES = { en: "English", fr: "Français" };

export let language = "";
/** @type {By<string>} */
let phrases = {};

export async function loadWords() {
  const wishes = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0].toLowerCase())];
  const wanted = wishes.find((tag) => Object.hasOwn(LANGUAGES, tag)) ?? "en";
  if (wanted === language) return;
  phrases = await (await fetch(`/api/phrases/${wanted}`)).json();
  language = document.documentElement.lang = wanted;
}

/** @param {string} tag */
export function chooseLanguage(tag) {
  remember("language", tag);
  dispatchEvent(new Event("languagechange"));
}

/** The names under one heading of the catalogue. @param {string} heading */
export function keysUnder(heading) {
  const keys = Object.keys(phrases).filter((key) => key.startsWith(`${heading}.`));
  return [...new Set(keys.map((key) => key.split(".")[1]))];
}

/**
 * A phrase as it is written. `n` picks its `.one` form where there is one, and `good` also fills `{the_good}`.
 * A good is in the singular after a count of one.
 * @param {string} key
 * @param {Facts} [facts]
 */
export function lower(key, facts = {}) {
  const form = typeof facts.n === "number" ? new Intl.PluralRules(language).select(facts.n) : "other";
  const phrase = phrases[`${key}.${form}`] ?? phrases[`${key}.other`] ?? phrases[key];
  if (phrase === undefined && language) console.error(`no phrase ${key}`);
  const count = facts[phrase?.match(/\{(\w+)\} \{good\}/)?.[1] ?? ""];
  const goods = facts.good
    ? {
        good: phrases[`${count === 1 ? "one" : "good"}.${facts.good}`],
        the_good: phrases[`the.${facts.good}`],
      }
    : {};
  /** @type {Facts} */
  const blanks = { ...facts, ...goods };
  const text = (phrase ?? key).replace(/\{(\w+)\}/g, (_, blank) => {
    const fact = blanks[blank] ?? "";
    return typeof fact === "number" ? number(fact) : fact;
  });
  // French drops the e of "de" and "que" before a name that starts with a vowel: "d’Oona".
  return language === "fr" ? text.replace(/\b([Dd]|[Qq]u)e (?=[AEIOUÉ])/g, "$1’") : text;
}

/** A phrase that starts a sentence. @param {string} key @param {Facts} [facts] */
export function t(key, facts) {
  return capital(lower(key, facts));
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString(language).replace("-", "−");
}

/** @param {number} value */
export function signed(value) {
  return (value > 0 ? "+" : "") + number(value || 0);
}

/** @param {string[]} items @param {Intl.ListFormatType} [type] */
export function listed(items, type) {
  return new Intl.ListFormat(language === "en" ? "en-GB" : language, { type }).format(items);
}

/** A player's own legend may come in one language only. @param {By<string>} text */
export function worded(text) {
  return text[language] ?? Object.values(text)[0] ?? "";
}
