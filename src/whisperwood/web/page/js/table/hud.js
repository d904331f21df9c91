// What is always in view: the day, the foreseen card, the purse, the debt and the heat.

import { claimToken, pebbles } from "../art/tokens.js";
import { landing } from "../game/wording.js";
import { councilBadge, showHealth } from "../hall/council.js";
import { showMenu } from "../hall/menu.js";
import { button, h } from "../lib/dom.js";
import { term } from "../lib/terms.js";
import { lower, number, t } from "../lib/words.js";

/** @param {string} name @param {Child} label @param {Child} value @param {Child} [gauge] */
function reading(name, label, value, gauge) {
  return h("div", { class: `reading hud-${name}` }, h("small", {}, label), h("div", {}, value, gauge));
}

/** Marks are drawn at each of `lines`. @param {number} value @param {number} full @param {number[]} [lines] */
export function gauge(value, full, lines = []) {
  const share = (/** @type {number} */ part) => Math.max(0, Math.min(1, part / (full || 1)));
  return h(
    "span",
    { class: "gauge", "--full": share(value), "aria-hidden": true },
    lines.map((line) => h("i", { "--at": share(line) })),
  );
}

/** `fine` is what the heat tonight and to come would cost. @param {Desk} desk @param {number} fine */
function debt(desk, fine) {
  const worth = desk.fortune + desk.debt;
  if (!desk.debt) return reading("debt", term("worth", t("hud.worth")), pebbles(worth));
  const standing = lower(desk.fortune < 0 ? "hud.short" : "hud.clear", { amount: Math.abs(desk.fortune) });
  return reading(
    "debt",
    [
      term("worth", t("hud.debt")),
      ` · ${standing}`,
      fine > 0 && h("b", {}, `, ${lower("hud.fine", { amount: fine })}`),
    ],
    h("span", {}, h("b", {}, number(worth)), " / ", pebbles(desk.debt)),
    gauge(worth, desk.debt),
  );
}

/** @param {Table} table */
export function hud(table) {
  const { desk, session } = table;
  const { inquiry, freeze } = desk.law;
  const left = desk.outcome ? lower("hud.over") : lower("hud.days_left", { n: desk.last_day - desk.day + 1 });
  const card = desk.foresight;
  return [
    button("menu", h("span", { class: "bars" }), () => showMenu(session), {
      class: "menu",
      "aria-label": t("menu.title"),
    }),
    reading(
      "day",
      [h("span", { class: "wide" }, `${t(`season.${desk.season}`)} · `), left],
      h("b", {}, t("hud.day", { day: desk.day, last: desk.last_day })),
    ),
    reading(
      "card",
      term("legend", t("hud.card")),
      card && !desk.outcome ? [claimToken(card), h("b", {}, landing(card, desk))] : lower("card.none_short"),
    ),
    reading("purse", term("free", t("hud.purse")), [
      h("b", {}, pebbles(desk.free_cash)),
      desk.free_cash !== desk.purse && h("small", {}, lower("hud.of_purse", { amount: desk.purse })),
    ]),
    debt(desk, (table.live && session.state.forecast?.fine) || 0),
    reading(
      "heat",
      [
        term("heat", t("hud.heat")),
        h("span", { class: "wide" }, ` · ${lower("hud.inquiry_at", { amount: inquiry })}`),
      ],
      [
        h("b", {}, desk.heat),
        desk.heat_to_come > 0 &&
          h("small", {}, term("to_come", lower("hud.to_come", { amount: desk.heat_to_come }))),
      ],
      gauge(desk.heat, 1.25 * freeze, [inquiry, freeze]),
    ),
    button("council", councilBadge(session.state.pulse.council), () => showHealth(session), {
      class: "badge",
    }),
  ];
}
