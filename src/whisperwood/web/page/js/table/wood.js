// The clearing: the caravan on the river, five stalls, and the magistrate on the path.

import { figure } from "../art/drawings.js";
import { magistrateMood } from "../game/moods.js";
import { button, fill, h } from "../lib/dom.js";
import { term } from "../lib/terms.js";
import { t } from "../lib/words.js";
import { stall } from "./stall.js";

const CHAPTER_MILLISECONDS = 2200;

function river() {
  return h(
    "div",
    { class: "landing" },
    figure("caravan"),
    h("p", { class: "sign" }, term("caravan", t("account.caravan"))),
  );
}

/**
 * The magistrate is drawn nearer as the heat rises, and nearest when an inquiry is due.
 * @param {Table} table
 */
function magistrate(table) {
  const { desk } = table;
  const mood = magistrateMood(desk);
  const bribe = () => table.slips.open({ move: "bribe", to: "magistrate" });
  return h(
    "div",
    { class: "bench", "--near": Math.min(1, desk.heat / desk.law.inquiry) },
    h("div", { class: "road" }, figure("magistrate", mood)),
    h(
      "div",
      { class: "counter" },
      h("h2", {}, t("account.magistrate")),
      h("p", {}, t(`magistrate.${mood}`), desk.convictions > 0 && ` ${t("magistrate.convicted")}`),
      table.open &&
        h(
          "div",
          { class: "actions" },
          button("bribe-magistrate", t("verb.bribe"), bribe, {
            "aria-label": t("stall.bribe", { who: t("account.magistrate") }),
          }),
        ),
    ),
  );
}

/** @param {Table} table */
export function stalls(table) {
  return [
    river(),
    Object.keys(table.desk.creatures).map((who, place) => stall(table, who, place)),
    magistrate(table),
  ];
}

/** The name of a new season, which removes itself after a moment. @param {string} season */
export function chapterTitle(season) {
  const title = h("p", { class: "chapter", "aria-hidden": true }, t(`season.${season}`));
  setTimeout(() => title.remove(), CHAPTER_MILLISECONDS);
  return title;
}

/**
 * Show only whether each creature has decided. Otherwise a player could try a whisper and take it back.
 * @param {Table} table
 */
export function showThinking(table) {
  const { decided, council } = table.session.state.pulse;
  for (const who of Object.keys(table.desk.creatures)) {
    const mark = table.parts.stalls.querySelector(`[data-who="${who}"] .pondering`);
    const shown = table.live && who in decided && council.reads !== "nothing";
    const state = shown ? (decided[who] ? "decided" : "thinking") : "";
    if (!(mark instanceof HTMLElement) || mark.dataset.state === state) continue;
    mark.dataset.state = state;
    fill(mark, state && t(`stall.${state}`));
  }
}
