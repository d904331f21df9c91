// The list of saved games, and the board of best scores.

import { pebbles } from "../art/tokens.js";
import { councilName, endingOf } from "../game/wording.js";
import { call } from "../lib/api.js";
import { single } from "../lib/controls.js";
import { openSheet } from "../lib/dialog.js";
import { button, fill, focusOn, h } from "../lib/dom.js";
import { language, lower, t } from "../lib/words.js";

const BEST = 5;

/** The games on the board of best scores, by difficulty. @param {Summary[]} games */
function bestOf(games) {
  const won = games
    .filter((game) => game.outcome === "won" && game.difficulty !== "sandbox")
    .sort((a, b) => b.fortune - a.fortune);
  return [...Map.groupBy(won, (game) => game.difficulty).values()].map((best) => best.slice(0, BEST));
}

/** @param {Summary} game */
function particulars({ started, council, seed }) {
  const when = new Date(started).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  return h(
    "small",
    {},
    [when, councilName(council), seed !== null && lower("shelf.seed", { seed: String(seed) })]
      .filter(Boolean)
      .join(" · "),
  );
}

/** @param {Summary} game @param {string} screen @param {string} key */
function link(game, screen, key) {
  return h(
    "a",
    { class: "button", href: `#/${screen}/${game.id}`, "data-key": `${screen}-${game.id}` },
    t(key),
  );
}

/** @param {Summary} game */
function heading(game) {
  if (game.problem) return h("div", { class: "refusal" }, t("problem.save", { message: game.problem }));
  const state = game.outcome
    ? [
        t(`outcome.${endingOf(game.outcome, game.difficulty === "sandbox")}.name`),
        ", ",
        pebbles(game.fortune),
      ]
    : t("hud.day", { day: game.day, last: game.last_day });
  return h(
    "div",
    {},
    h("b", {}, `${game.id}. ${t(`difficulty.${game.difficulty}.name`)} · `, state),
    particulars(game),
  );
}

/** @param {(games: Summary[]) => void} changed */
export async function showShelf(changed) {
  const list = h("div");
  const draw = (/** @type {Summary[]} */ games, doomed = "") => {
    const remove = async (/** @type {string} */ id) => {
      const left = await call("DELETE /games/{game}", { game: id });
      draw(left);
      changed(left);
      focusOn("close");
    };
    const actions = (/** @type {Summary} */ game) =>
      game.id === doomed
        ? [
            button(
              `really-${game.id}`,
              t("shelf.really"),
              single(() => remove(game.id)),
              { class: "danger" },
            ),
            button(`delete-${game.id}`, t("shelf.keep"), () => draw(games)),
          ]
        : [
            !game.problem &&
              (game.outcome ? link(game, "ending", "shelf.ending") : link(game, "game", "title.resume")),
            !game.problem && game.day > 1 && link(game, "replay", "replay.title"),
            button(`delete-${game.id}`, t("shelf.delete"), () => draw(games, game.id), { class: "link" }),
          ];
    const row = (/** @type {Summary} */ game) =>
      h(
        "li",
        {},
        heading(game),
        h("div", { class: "buttons" }, actions(game)),
        game.id === doomed &&
          bestOf(games).flat().includes(game) &&
          h("p", { class: "refusal", role: "alert" }, t("shelf.score_goes")),
      );
    fill(
      list,
      games.length
        ? h("ul", { class: "shelf" }, games.map(row))
        : h("p", { class: "blank" }, t("shelf.empty")),
    );
  };
  draw(await call("GET /games"));
  openSheet(t("shelf.title"), list);
}

export async function showScores() {
  const row = (/** @type {Summary} */ game) =>
    h(
      "li",
      {},
      h("b", { class: "score" }, pebbles(game.fortune)),
      particulars(game),
      link(game, "ending", "shelf.ending"),
    );
  const boards = bestOf(await call("GET /games")).map((best) => [
    h("h3", {}, t(`difficulty.${best[0].difficulty}.name`)),
    h("ol", { class: "shelf" }, best.map(row)),
  ]);
  openSheet(t("scores.title"), boards.length ? boards : h("p", { class: "blank" }, t("scores.empty")));
}
