// Today's moves, which can be taken back until a creature answers, and the button that ends the day.

import { icon, portrait } from "../art/drawings.js";
import { fillWords, supposing } from "../game/forecast.js";
import { describe, translated } from "../game/wording.js";
import { showHealth } from "../hall/council.js";
import { single } from "../lib/controls.js";
import { button, focusFirst, h } from "../lib/dom.js";
import { capital, t } from "../lib/words.js";
import { answer } from "../parley/transcript.js";

/** How an order may fare among all of today's. @param {Table} table @param {number} index */
function fills({ session: { state } }, index) {
  const move = state.moves[index];
  const place = state.moves.slice(0, index).filter((earlier) => "qty" in earlier).length;
  const words = (/** @type {Fill} */ fill, /** @type {number} */ qty) =>
    `${capital(supposing(fill)) || t("outlook.fill")} → ${fillWords(fill, qty).likely}`;
  return "qty" in move && state.forecast?.orders[place].map((fill) => h("small", {}, words(fill, move.qty)));
}

/** The phrase for where a turn's story stands now. @param {ParleyTurn} turn @param {ParleyTurn[]} parleys */
function standing({ move, to, response: { heard, stance, strength } }, parleys) {
  const ousts = (/** @type {ParleyTurn} */ later) =>
    later.move > move && later.to === to && JSON.stringify(later.lets_go) === JSON.stringify(heard);
  return stance === "believes" && parleys.some(ousts) ? "trail.let_go" : `stance.${strength ?? stance}`;
}

/** @param {Table} table @param {Move} move @param {number} index */
function entry(table, move, index) {
  const words = describe(table.desk, move, table.session.state.legends);
  const { parleys } = table.live ? table.session.state : (table.days.at(-1) ?? { parleys: [] });
  const answered = parleys.find((turn) => turn.move === index);
  // Questions and small talk cost nothing and would crowd out the plan. The creature's card has the answers.
  if (table.live && answered && !answered.response.heard && !answered.failure) return null;
  const said = translated(move.words ?? "", answered?.words_translated ?? {}).words;
  const takeBack = async () => {
    await table.session.takeBack(index);
    focusFirst("take-back-0", "plan");
  };
  return h(
    "li",
    {},
    move.to ? portrait(move.to) : icon(move.good ?? "pebble"),
    h(
      "span",
      {},
      words,
      said && h("q", { title: said }, said),
      answered && !table.live && answer(table.desk, answered),
      answered?.response.heard && table.live && h("small", {}, t(standing(answered, parleys))),
      table.live && fills(table, index),
    ),
    table.live &&
      (move.move !== "parley" || answered?.failure) &&
      button(`take-back-${index}`, "×", single(takeBack), {
        class: "close",
        title: t("plan.take_back"),
        "aria-label": `${t("plan.take_back")}: ${words}`,
        disabled: Boolean(table.waiting),
      }),
  );
}

/** @param {Table} table */
function seal(table) {
  const { id, pulse, sandbox } = table.session.state;
  if (!table.live) {
    const over = table.session.desk.outcome;
    return h(
      "a",
      { class: "seal", href: `#/${over ? "ending" : "game"}/${id}`, "data-key": "end-day" },
      t(over ? "plan.ending" : "plan.resume"),
    );
  }
  const seated = pulse.council.stage === "ready";
  const thinking = Object.values(pulse.decided).filter((decided) => !decided).length;
  const wait = seated ? thinking > 0 && t("plan.thinking", { n: thinking }) : t("plan.unseated");
  const last = table.desk.day === table.desk.last_day;
  const end = () =>
    table.session.state.pulse.council.stage === "ready" ? table.endDay() : showHealth(table.session);
  return [
    sandbox &&
      h(
        "div",
        { class: "buttons" },
        button("autoplay", t(table.autoplay ? "plan.stop" : "plan.autoplay"), () => table.toggleAutoplay()),
        !last &&
          button(
            "finish",
            t("verb.finish"),
            single(() => table.session.make({ move: "finish" })),
          ),
      ),
    table.desk.day < table.desk.frozen_until &&
      !last &&
      seated &&
      button(
        "sit-out",
        t("plan.sit_out"),
        single(() => table.endDay(table.desk.frozen_until)),
      ),
    table.waiting &&
      wait &&
      !table.autoplay &&
      button("wait", t("plan.not_yet"), () => table.waiting?.abort(), { class: "link" }),
    button(
      "end-day",
      ((table.waiting || !seated) && wait) ||
        t(last ? (sandbox ? "plan.close" : "plan.settle") : "plan.end_day"),
      single(end),
      {
        class: "seal",
        "aria-busy": Boolean(table.waiting),
      },
    ),
  ];
}

/** @param {Table} table */
export function plan(table) {
  const { desk, days, live, session } = table;
  const moves = live ? session.state.moves : (days.at(-1)?.moves ?? []);
  const entries = moves.flatMap((move, index) => entry(table, move, index) ?? []);
  const pips = Array.from({ length: session.state.numbers.schemes }, (_, n) =>
    h("i", { class: n < desk.schemes_left && "left" }),
  );
  return [
    h(
      "div",
      { class: "note paper" },
      h(
        "h2",
        { tabindex: -1, "data-key": "plan" },
        live || !days.length ? t("region.plan") : t("plan.past", { day: days.length }),
      ),
      table.open &&
        h(
          "p",
          { class: "schemes" },
          h("span", { class: "pips" }, pips),
          t("plan.schemes", { n: desk.schemes_left }),
        ),
      entries.length
        ? h("ol", {}, entries)
        : h("p", { class: "blank" }, t(table.open ? "plan.empty" : live ? "plan.frozen" : "plan.idle")),
      live && !entries.length && h("small", { class: "hint" }, t("plan.keys")),
    ),
    h("footer", {}, seal(table)),
  ];
}
