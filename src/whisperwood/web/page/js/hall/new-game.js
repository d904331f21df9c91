// Choosing a difficulty, a council and a seed.

import { councilName } from "../game/wording.js";
import { call } from "../lib/api.js";
import { choice, choices } from "../lib/controls.js";
import { openSheet } from "../lib/dialog.js";
import { button, fill, h, touchUp } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { arrivals, describeCouncil, summon, watchCouncils } from "./council.js";

/** The difficulty that is suggested to a new player, and again after the story. */
export const FIRST_DIFFICULTY = "gentle";

let beginning = false;

/** @param {{difficulty: string, council: string, seed?: number}} wish */
export async function begin(wish) {
  if (beginning) return;
  beginning = true;
  try {
    location.assign(`#/game/${(await call("POST /games", {}, wish)).id}`);
  } finally {
    beginning = false;
  }
}

/** @param {string} difficulty @param {{council?: string, seed?: number}} [last] as in the game before */
export async function showNewGame(difficulty, { council: last, seed } = {}) {
  const [levels, offered] = await Promise.all([call("GET /difficulties"), call("GET /councils")]);
  const wish = { difficulty, council: (offered.find(({ name }) => name === last) ?? offered[0]).name };
  let standings = offered;
  // Set once the player has asked to begin with a council that is still loading.
  let eager = false;

  const standing = () => standings.find(({ name }) => name === wish.council) ?? standings[0];
  const start = (/** @type {string} */ council) =>
    form.reportValidity() &&
    begin({ ...wish, council, seed: seedBox.value ? seedBox.valueAsNumber : undefined });
  const draw = () => {
    const { stage } = standing();
    if (eager && stage === "ready") start(wish.council);
    eager &&= stage !== "ready" && stage !== "failed";
    const slow = stage === "opening" || stage === "failed";
    fill(
      status,
      h("p", {}, describeCouncil(wish.council)),
      (slow || standing().outages.length > 0) && arrivals(standing()),
    );
    touchUp(
      buttons,
      h(
        "button",
        { class: "gold", "data-key": "begin", autofocus: true, disabled: stage === "failed" },
        t(eager ? "new_game.waiting" : "new_game.begin"),
      ),
      slow && button("begin-scripted", t("new_game.scripted"), () => start("scripted")),
    );
  };
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if ((await summon(wish.council)).stage === "ready") return start(wish.council);
    eager = true;
    draw();
  };
  const pick = (/** @type {Partial<typeof wish>} */ part) => () => {
    Object.assign(wish, part);
    eager = false;
    draw();
  };

  const level = (/** @type {string} */ name) =>
    choice(
      "difficulty",
      name,
      name === difficulty,
      [h("b", {}, t(`difficulty.${name}.name`)), h("small", {}, t(`difficulty.${name}.note`, levels[name]))],
      pick({ difficulty: name }),
    );
  const council = (/** @type {Standing} */ { name }) =>
    choice("council", name, name === wish.council, councilName(name), pick({ council: name }));
  const seedBox = h("input", {
    type: "number",
    id: "seed",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    value: seed,
    placeholder: t("new_game.any_seed"),
  });
  const [status, buttons] = [h("div", { class: "standing" }), h("div", { class: "buttons" })];
  /** @type {HTMLFormElement} */
  const form = h(
    "form",
    { onsubmit: submit },
    h("h3", {}, t("new_game.difficulty")),
    choices(
      t("new_game.difficulty"),
      "even tall",
      Object.keys(levels)
        .filter((name) => name !== "story")
        .map(level),
    ),
    h("h3", {}, t("council.title")),
    choices(t("council.title"), "even", offered.map(council)),
    status,
    h(
      "p",
      { class: "seed" },
      h("label", { for: "seed" }, t("new_game.seed")),
      seedBox,
      h("small", {}, t("new_game.seed_note")),
    ),
    buttons,
  );
  draw();
  const sheet = openSheet(t("title.new"), form);
  await watchCouncils((latest) => {
    standings = latest;
    draw();
  }, sheet.closed);
}
