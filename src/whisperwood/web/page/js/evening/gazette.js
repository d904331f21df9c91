// The day's paper. The server writes it, from public events alone.

import { cardFace } from "../art/tokens.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { language, t } from "../lib/words.js";

/** @param {PastDay} day */
export function gazette(day) {
  const { headline, lines } = day.gazette[language];
  const table = Object.entries(day.markets).map(
    ([good, { quote }]) => `${t(`good.${good}`)}\u00a0${quote.price}`,
  );
  return h(
    "article",
    { class: "gazette" },
    h(
      "p",
      { class: "masthead" },
      t("gazette.name"),
      h("small", {}, `${t(`season.${day.season}`)} · ${t("common.day", { day: day.day })}`),
    ),
    day.landed && cardFace(day.landed, t(`card.landed_${day.landed.direction}`, { good: day.landed.good })),
    h("h3", {}, explained(headline)),
    lines.map((line) => h("p", {}, explained(line))),
    h("p", { class: "closing" }, table.join(" · ")),
  );
}
