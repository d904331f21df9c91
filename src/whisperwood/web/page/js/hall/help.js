// The help sheet: the idea of the game, the keyboard shortcuts and the glossary.

import { openSheet } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { keysUnder, t } from "../lib/words.js";

export function showHelp() {
  const key = (/** @type {string} */ letter) =>
    h("li", {}, h("kbd", {}, letter.toUpperCase()), " ", t(`key.${letter}`));
  const terms = keysUnder("term").map((name) => [t(`term.${name}.name`), t(`term.${name}.meaning`)]);
  /** @type {HTMLInputElement} */
  const allowed = h("input", {
    type: "checkbox",
    checked: !recall("no-keys"),
    onchange: () => remember("no-keys", allowed.checked ? null : true),
  });
  openSheet(t("help.title"), [
    h(
      "ol",
      { class: "idea" },
      keysUnder("idea").map((step) => h("li", {}, t(`idea.${step}`))),
    ),
    h("h3", {}, t("help.keys")),
    h("ul", { class: "keys" }, keysUnder("key").map(key)),
    h("label", {}, allowed, " ", t("help.use_keys")),
    h("h3", {}, t("help.words")),
    h(
      "dl",
      { class: "glossary" },
      terms
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([name, meaning]) => [h("dt", {}, name), h("dd", {}, meaning)]),
    ),
  ]);
}
