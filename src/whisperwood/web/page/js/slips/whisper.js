// The form for whispering a claim to one creature.

import { nameOf } from "../game/wording.js";
import { choices } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { addressee, claimChoices, usualClaim } from "./fields.js";
import { wordsBox } from "./words.js";

/** @type {import("./slip.js").FormMaker} */
export function whisper(table, wish, changed) {
  const move = { ...usualClaim(table), words: "", ...wish };
  const words = wordsBox(table, move, changed);
  const claims = claimChoices(table.desk, move, ({ good, direction }) => {
    Object.assign(move, { good, claim: direction });
    words.chosen();
    changed();
  });
  return {
    title: t("stall.whisper", { who: nameOf(table.desk, wish.to ?? "") }),
    picker: addressee(table, move, ["good", "claim", "words"]),
    fields: [
      choices(
        t("slip.claim"),
        "stacked",
        claims,
        table.desk.foresight &&
          h("small", { class: "starred" }, h("span", { class: "star" }), t("slip.starred")),
      ),
      words.element,
    ],
    move,
    words,
    about: (seen) => t(seen.true ? "slip.about_true" : "slip.about_bait"),
  };
}
