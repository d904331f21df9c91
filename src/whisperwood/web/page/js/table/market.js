// The ledger's left-hand page: a line for each good.

import { icon } from "../art/drawings.js";
import { arrow, trend } from "../art/tokens.js";
import { sparkline } from "../charts/sparkline.js";
import { change, prices } from "../game/history.js";
import { button, h, unseen } from "../lib/dom.js";
import { lower, t, worded } from "../lib/words.js";

/** The legend, cartel and stories that affect one good. @param {Desk} desk @param {string} good */
function stirrings(desk, good) {
  const { legend } = desk.goods[good];
  const floor = desk.alliances.find((pact) => good in pact.floors)?.floors[good];
  const stories = desk.stories.filter((story) => story.good === good);
  return [
    legend &&
      h(
        "span",
        { class: "stir legend", title: worded(legend.title) },
        arrow(legend.direction),
        lower("term.legend.name"),
      ),
    stories.map((story) =>
      h(
        "span",
        { class: "stir" },
        arrow(story.direction),
        lower("market.talk", { n: story.voices.length }),
        unseen(` ${lower(`slip.will_${story.direction}`)}`),
      ),
    ),
    floor && h("span", { class: "stir" }, lower("market.floor", { amount: floor })),
  ];
}

/** @param {Table} table @param {string} good */
function line(table, good) {
  const { price, have, short, unsold, uncovered } = table.desk.goods[good];
  const quote = table.days.at(-1)?.markets[good].quote;
  const chosen = table.bookmark.good === good;
  const study = () => table.show({ good, tab: table.bookmark.tab === "auction" ? "auction" : "price" });
  const trade = (/** @type {string} */ move) =>
    button(`${move}-${good}`, t(`verb.${move}`), () => table.slips.open({ move, good }), {
      "aria-label": t(`trade.${move}`, { good }),
    });
  const held = have
    ? lower("market.have", { amount: have })
    : short
      ? lower("market.short", { amount: short })
      : "";
  return h(
    "li",
    { class: chosen && "chosen", "data-good": good },
    button(
      `study-${good}`,
      [
        icon(good),
        h(
          "span",
          { class: "name" },
          h("b", {}, t(`good.${good}`)),
          held && h("small", { class: "held" }, held),
        ),
        h("span", { class: "quote" }, h("b", { class: "price" }, price), quote && trend(change(quote))),
        sparkline(prices(table, good)),
        h("span", { class: "stirs" }, stirrings(table.desk, good)),
      ],
      study,
      { class: "study", "aria-pressed": chosen },
    ),
    table.open &&
      h("div", { class: "actions" }, trade(uncovered ? "cover" : "buy"), trade(unsold ? "sell" : "short")),
  );
}

/** @param {Table} table */
export function market(table) {
  return [
    h("h2", {}, t("region.market")),
    h(
      "ul",
      {},
      Object.keys(table.desk.goods).map((good) => line(table, good)),
    ),
  ];
}
