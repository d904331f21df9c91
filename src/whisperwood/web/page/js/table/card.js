// The next card of the legend deck, which only the Patron can see.

import { cardFace } from "../art/tokens.js";
import { landing } from "../game/wording.js";
import { button, h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { t } from "../lib/words.js";

/** @param {NonNullable<Desk["foresight"]>} card @param {Desk} desk */
function advice(card, { day, last_day, frozen_until }) {
  if (card.latest > last_day) return "card.advice_never";
  if (card.latest <= Math.max(day, frozen_until + 1)) return "card.advice_late";
  return `card.advice_${card.direction}`;
}

/** @param {Table} table */
export function foreseenCard(table) {
  const { foresight, outcome } = table.desk;
  const spring = () => table.slips.open({ move: "spring" });
  const sandbox = table.live && table.session.state.sandbox && button("spring", t("verb.spring"), spring);
  if (!foresight || outcome)
    return [h("div", { class: "card-face spent" }, h("strong", {}, t("card.none"))), sandbox];
  return [
    cardFace(foresight, [
      t(`card.${foresight.direction}`, { good: foresight.good }),
      h("small", {}, landing(foresight, table.desk)),
    ]),
    sandbox || h("p", {}, explained(t(advice(foresight, table.desk)))),
  ];
}
