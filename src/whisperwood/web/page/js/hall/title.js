// The first screen: the wood, the buttons that start a game, and the models' loading progress.

import { backdrop, motes } from "../art/backdrop.js";
import { figure } from "../art/drawings.js";
import { call } from "../lib/api.js";
import { single } from "../lib/controls.js";
import { button, fill, h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { arrivals, watchCouncils } from "./council.js";
import { showHelp } from "./help.js";
import { languageSwitch } from "./menu.js";
import { begin, FIRST_DIFFICULTY, showNewGame } from "./new-game.js";
import { showScores, showShelf } from "./shelf.js";

const LINE_UP = { oona: "calm", fenn: "eager", bram: "warm", pip: "glad", moss: "wary" };

/** @param {Summary[]} games */
function ways(games) {
  const unfinished = games
    .filter((game) => !game.problem && !game.outcome)
    .sort((a, b) => b.played - a.played)
    .at(0);
  const way = (/** @type {string} */ key, /** @type {string} */ note, /** @type {() => unknown} */ go) => ({
    key,
    note,
    go,
  });
  const story = way("story", t("title.story_note"), () =>
    begin({ difficulty: "story", council: "scripted" }),
  );
  const fresh = way("new", t("title.new_note"), () => showNewGame(FIRST_DIFFICULTY));
  const resume =
    unfinished &&
    way(
      "resume",
      `${t(`difficulty.${unfinished.difficulty}.name`)} · ${t("hud.day", { day: unfinished.day, last: unfinished.last_day })}`,
      () => location.assign(`#/game/${unfinished.id}`),
    );
  const all = [...(resume ? [resume] : []), ...(games.length ? [fresh, story] : [story, fresh])];
  return all.map(({ key, note, go }, place) =>
    button(key, [h("b", {}, t(`title.${key}`)), h("small", {}, note)], single(go), {
      class: place ? "way" : "way gold",
      autofocus: !place,
    }),
  );
}

/** @param {AbortSignal} leaving */
export async function titleScreen(leaving) {
  const games = await call("GET /games");
  const menu = h("div", { class: "ways" }, ways(games));
  const council = h("aside", { class: "arrivals paper", "aria-label": t("council.title") });
  await watchCouncils(([usual]) => fill(council, h("h2", {}, t("council.title")), arrivals(usual)), leaving);
  const lesser = [
    button("sandbox", t("difficulty.sandbox.name"), () => showNewGame("sandbox")),
    button("shelf", t("shelf.title"), () => showShelf((left) => fill(menu, ways(left)))),
    button("scores", t("scores.title"), showScores),
    button("help", t("help.title"), showHelp),
    languageSwitch(),
  ];
  return h(
    "main",
    { class: "title", "data-season": "autumn" },
    backdrop(),
    motes(),
    h(
      "div",
      { class: "welcome" },
      h("h1", {}, "Whisperwood"),
      h("p", { class: "pitch" }, t("title.pitch")),
      menu,
      h("nav", {}, lesser),
    ),
    h(
      "div",
      { class: "line-up" },
      Object.entries(LINE_UP).map(([who, mood], place) => h("div", { "--place": place }, figure(who, mood))),
    ),
    council,
  );
}
