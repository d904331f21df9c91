// The ledger's right-hand page, which turns between prices, the auction, the creatures and the gazette.

import { trend } from "../art/tokens.js";
import { auction } from "../charts/auction.js";
import { feelingsWeb } from "../charts/feelings.js";
import { priceChart } from "../charts/prices.js";
import { gazette } from "../evening/gazette.js";
import { change } from "../game/history.js";
import { reasons } from "../game/reasons.js";
import { dayStepper, tabs } from "../lib/controls.js";
import { button, h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { t } from "../lib/words.js";
import { dossier } from "./dossier.js";

/** @param {Table} table @param {PastDay | undefined} day */
function heading(table, day) {
  const { good } = table.bookmark;
  const quote = day?.markets[good].quote;
  return h(
    "header",
    {},
    h(
      "h3",
      {},
      t(`good.${good}`),
      quote && [
        " ",
        h("span", { class: "figures" }, `${quote.before} → ${quote.price}`),
        " ",
        trend(change(quote)),
      ],
    ),
    day && stepper(table, day),
  );
}

/** @param {Table} table @param {PastDay} day */
function stepper(table, day) {
  return dayStepper(day.day, table.days.length, (to) => table.show({ day: to }));
}

const unopened = () => h("p", { class: "blank" }, explained(t("leaf.unopened")));

/** @type {By<(table: Table, day: PastDay | undefined) => Child>} */
const PAGES = {
  price: (table, day) => [
    heading(table, day),
    priceChart(table, table.bookmark.good, { day: day?.day, choose: (to) => table.show({ day: to }) }),
    h(
      "p",
      { class: "why" },
      day ? reasons(table.days, day.day, table.bookmark.good) : explained(t("leaf.unopened")),
    ),
  ],
  auction: (table, day) => [
    heading(table, day),
    day ? auction(table.desk, day.markets[table.bookmark.good]) : unopened(),
  ],
  folk: (table) => dossier(table, table.bookmark.who),
  web: (table) => feelingsWeb(table, (who) => table.show({ tab: "folk", who })),
  gazette: (table, day) =>
    day
      ? [
          h(
            "header",
            {},
            button("evening", t("leaf.evening"), () => table.dusk(day), { class: "link" }),
            stepper(table, day),
          ),
          gazette(table.desk, day),
        ]
      : unopened(),
};

/** @param {Table} table */
export function leaf(table) {
  const { tab, day } = table.bookmark;
  const labels = Object.fromEntries(Object.keys(PAGES).map((name) => [name, t(`leaf.${name}`)]));
  return [
    tabs("leaf", labels, tab, (name) => table.show({ tab: name })),
    h(
      "div",
      { class: `page page-${tab}`, role: "tabpanel", tabindex: 0, "aria-label": labels[tab] },
      PAGES[tab](table, table.days.at(day - 1)),
    ),
  ];
}
