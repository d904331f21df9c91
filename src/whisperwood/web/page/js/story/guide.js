// Wick the firefly, who walks a newcomer through the first game and lights up the next thing to press.

import { figure } from "../art/drawings.js";
import { button, h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { t } from "../lib/words.js";
import { lessonFor } from "./lessons.js";

/** @param {Table} table */
function current({ live, desk, session }) {
  // Real trouble is for the notices to tell.
  const trouble = desk.inquiry || desk.margin_called || desk.day <= desk.frozen_until;
  return live && !trouble && session.state.difficulty === "story"
    ? lessonFor(desk, session.state.moves)
    : null;
}

/** @param {Table} table */
export function guide(table) {
  const lesson = current(table);
  if (!lesson) return null;
  const { desk } = table;
  const { move, name } = lesson;
  const words = t(`story.${name}`, {
    debt: desk.debt,
    day: desk.last_day,
    heat: desk.heat,
    inquiry: desk.law.inquiry,
  });
  return h(
    "div",
    { class: "guide", "data-lesson": name },
    figure("wick", move ? "eager" : "warm"),
    h("p", {}, explained(words)),
    move &&
      button("lesson", t("story.show_me"), () => table.slips.open(move), { class: "gold", autofocus: true }),
  );
}

/** What the lesson would have the player fill in, if `wish` is its kind of move. @param {Table} table @param {Move} wish */
export function taught(table, wish) {
  const move = current(table)?.move;
  return move?.move === wish.move && (wish.to ? move.to === wish.to : move.good === wish.good)
    ? { ...move, ...wish }
    : wish;
}

/** @param {Table} table */
export function pointAt(table) {
  const lesson = current(table);
  if (!lesson) return;
  const { move } = lesson;
  const key = table.slips.isOpen ? "sign" : move ? `${move.move}-${move.to ?? move.good}` : "end-day";
  for (const lit of table.element.querySelectorAll(".lit")) lit.classList.remove("lit");
  table.element.querySelector(`[data-key="${key}"]`)?.classList.add("lit");
}
