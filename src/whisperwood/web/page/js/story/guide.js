// Wick the firefly, who walks a newcomer through the first game and lights up the next thing to press.

import { figure } from "../art/drawings.js";
import { button, h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { t } from "../lib/words.js";

/** @param {Table} table */
function current({ live, session }) {
  return live ? session.state.lesson : null;
}

/** @param {Table} table @returns {Move | null | undefined} */
export function advised(table) {
  return current(table)?.move;
}

/** @param {Table} table */
export function guide(table) {
  const lesson = current(table);
  if (!lesson) return null;
  const { move, name, facts } = lesson;
  const words = t(`story.${name}`, facts);
  return h(
    "div",
    { class: "guide", "data-lesson": name },
    figure("wick", move ? "eager" : "warm"),
    h("p", {}, explained(words)),
    move &&
      button("lesson", t("story.show_me"), () => table.slips.open(move), { class: "gold", autofocus: true }),
  );
}

/**
 * `wish`, with its blanks filled in from Wick's advice if he advises that same move.
 * @param {Table} table
 * @param {Move} wish
 */
export function taught(table, wish) {
  const move = advised(table);
  return move?.move === wish.move && (wish.to ? move.to === wish.to : move.good === wish.good)
    ? { ...move, ...wish }
    : wish;
}

/** @param {Table} table */
export function pointAt(table) {
  const lesson = current(table);
  if (!lesson) return;
  /** @type {Move | null} */
  const move = lesson.move;
  // On a small screen the move's own button may be out of sight, so Wick's is lit instead.
  const cramped = matchMedia("(max-width: 1099px)").matches;
  const own = move && (cramped ? "lesson" : `${move.move}-${move.to ?? move.good}`);
  const key = table.slips.isOpen ? "sign" : (own ?? "end-day");
  const control = table.element.querySelector(`[data-key="${key}"]`);
  for (const lit of table.element.querySelectorAll(".lit")) lit.classList.remove("lit");
  control?.classList.add("lit");
}
