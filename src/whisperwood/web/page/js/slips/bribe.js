// The form for a bribe: a gift, hush money, a paid rumour, or a payment to the magistrate to lower heat.

import { figure } from "../art/drawings.js";
import { pebbles } from "../art/tokens.js";
import { magistrateMood } from "../game/moods.js";
import { choice, choices } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { lower, t } from "../lib/words.js";
import { addressee, claimChoices } from "./fields.js";
import { wordsBox } from "./words.js";

/** @param {Table} table @returns {import("./slip.js").Form} */
function cool({ desk }) {
  return {
    title: t("stall.bribe", { who: lower("account.magistrate") }),
    fields: h(
      "div",
      { class: "plea" },
      figure("magistrate", magistrateMood(desk)),
      h("p", {}, explained(t("bribe.law", desk.law))),
    ),
    move: { move: "bribe", to: "magistrate", purpose: "cool" },
    about: () => t("bribe.about_cool"),
  };
}

/** @type {import("./slip.js").FormMaker} */
export function bribe(table, wish, changed) {
  if (wish.to === "magistrate") return cool(table);
  const { character, plea, warm_price, rumour_price } = table.desk.creatures[wish.to ?? ""];
  const hush = plea?.kind === "hush" && plea.amount;
  /** @type {Move} */
  const move = { purpose: wish.claim ? "rumour" : hush ? "hush" : "warm", ...wish };
  const words = wordsBox(table, move, changed);
  const aim = (/** @type {string} */ purpose, /** @type {Claim | undefined} */ claim) => {
    Object.assign(move, { purpose, good: claim?.good, claim: claim?.direction, words: claim && move.words });
    words.chosen();
    changed();
  };
  const plain = (/** @type {string} */ purpose, /** @type {number} */ price) =>
    choice("claim", purpose, move.purpose === purpose, [t(`bribe.${purpose}`), " ", pebbles(price)], () =>
      aim(purpose, undefined),
    );
  return {
    title: t("stall.bribe", { who: character.name }),
    picker: addressee(table, move, ["good", "claim", "words"]),
    fields: [
      choices(
        t("bribe.purpose"),
        "stacked",
        h(
          "div",
          { class: "purposes" },
          plain("warm", warm_price),
          hush && plain("hush", hush),
          h("small", {}, t("bribe.rumour"), " ", pebbles(rumour_price)),
        ),
        claimChoices(table.desk, move, (claim) => aim("rumour", claim)),
      ),
      words.element,
    ],
    move,
    words,
    about: () => {
      const n = table.session.state.numbers.silence_days;
      return (
        t(`bribe.about_${move.purpose}`) +
        (move.purpose === "warm" && n ? ` ${t("bribe.silence", { n })}` : "")
      );
    },
  };
}
