// Tooltips that explain finance words, on hover, focus or touch.

import { byId, fill, h } from "./dom.js";
import { keysUnder, language, lower, t } from "./words.js";

/** @type {By<RegExp>} */
const patterns = {};

/** Each term is a named group; the catalogue lists a longer term before one that it contains. */
function pattern() {
  const groups = () => keysUnder("term").map((name) => `(?<${name}>${lower(`term.${name}.spellings`)})`);
  patterns[language] ??= new RegExp(`(?<!\\p{L})(?:${groups().join("|")})(?!\\p{L})`, "giu");
  return patterns[language];
}

export function hideMeaning() {
  byId("meaning").togglePopover(false);
}

/** @param {string} name @param {HTMLElement} word */
function showMeaning(name, word) {
  const tip = byId("meaning");
  fill(tip, h("b", {}, t(`term.${name}.name`)), " ", t(`term.${name}.meaning`));
  tip.togglePopover(true);
  const [at, size] = [word.getBoundingClientRect(), tip.getBoundingClientRect()];
  const above = at.top - size.height - 8;
  tip.style.left = `${Math.max(8, Math.min(at.left, innerWidth - size.width - 8))}px`;
  tip.style.top = `${above > 8 ? above : at.bottom + 8}px`;
}

/** @param {string} name @param {Child} words */
export function term(name, words) {
  const show = (/** @type {any} */ event) => showMeaning(name, event.currentTarget);
  return h(
    "span",
    {
      class: "term",
      role: "button",
      tabindex: 0,
      "aria-description": t(`term.${name}.meaning`),
      onpointermove: show,
      onfocus: show,
      onclick: show,
      onmouseleave: hideMeaning,
      onblur: hideMeaning,
    },
    words,
  );
}

/** The game's own `text`, with the first use of each finance word explained. @param {string} text */
export function explained(text) {
  const [parts, seen] = [/** @type {(string | Node)[]} */ ([]), new Set()];
  let from = 0;
  for (const match of text.matchAll(pattern())) {
    const [name] = Object.entries(match.groups ?? {}).find(([, found]) => found) ?? [""];
    if (seen.has(name)) continue;
    seen.add(name);
    parts.push(text.slice(from, match.index), term(name, match[0]));
    from = match.index + match[0].length;
  }
  return h("span", {}, parts, text.slice(from));
}

// A word can be removed while the pointer is on it, and then gets no event when the pointer leaves.
addEventListener("pointerdown", hideMeaning, true);
addEventListener("keydown", hideMeaning, true);
addEventListener("scroll", () => document.activeElement?.matches(".term") || hideMeaning(), true);
