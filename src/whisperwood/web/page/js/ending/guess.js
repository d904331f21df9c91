// Which model played whom. The player guesses first.

import { figure } from "../art/drawings.js";
import { moodOf } from "../game/moods.js";
import { councilName, nameOf } from "../game/wording.js";
import { button, fill, focusOn, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { listed, t } from "../lib/words.js";

/** Sorted, so that their order tells nothing. @param {OpenLedger} ledger */
const candidates = (ledger) =>
  [...new Set(Object.values(ledger.models).flatMap((models) => models.slice(0, 1)))].sort();

/** With one mind in every seat there is nothing to guess. @param {Session} session @param {OpenLedger} ledger */
export function unmasked(session, ledger) {
  return candidates(ledger).length < 2 || recall(`guesses/${session.key}`) !== null;
}

/** @param {Session} session @param {OpenLedger} ledger */
export function whoWasWho(session, ledger) {
  const page = h("div", { class: "guessing" });
  const folk = Object.keys(ledger.models);
  /** @type {By<string>} */
  const guesses = recall(`guesses/${session.key}`) ?? {};
  const right = (/** @type {string} */ who) => guesses[who] === ledger.models[who][0];

  const question = (/** @type {string} */ who) => {
    const guess = (/** @type {any} */ event) => {
      guesses[who] = event.target.value;
    };
    const options = candidates(ledger).map((model) => h("option", { value: model }, councilName(model)));
    return h(
      "select",
      {
        "data-key": `guess-${who}`,
        "aria-label": t("guess.who", { who: nameOf(session.desk, who) }),
        onchange: guess,
      },
      h("option", { value: "" }, "?"),
      options,
    );
  };
  const answer = (/** @type {string} */ who) => [
    h("b", { class: "model" }, listed(ledger.models[who].map(councilName))),
    guesses[who] &&
      h(
        "span",
        { class: `stamp ${right(who)}` },
        right(who) ? t("guess.right") : t("guess.wrong", { model: councilName(guesses[who]) }),
      ),
  ];
  const seat = (/** @type {string} */ who, /** @type {boolean} */ told) => {
    const lines = session.days.flatMap((day) =>
      day.voices[who]?.say && !day.voices[who].stand_in ? [day.voices[who].say] : [],
    );
    const clues = [...new Set([lines[0], lines[lines.length >> 1], lines.at(-1)])].filter(Boolean);
    return h(
      "li",
      {},
      figure(who, moodOf(session, who)),
      h("h3", {}, nameOf(session.desk, who)),
      told ? answer(who) : question(who),
      clues.map((line) => h("q", { lang: "en" }, line)),
    );
  };
  const draw = (/** @type {boolean} */ told) => {
    const guessed = folk.filter((who) => guesses[who]);
    const lone = candidates(ledger).length < 2;
    const lead = !told
      ? t("guess.ask")
      : lone
        ? t(candidates(ledger)[0] === "scripted" ? "guess.scripted" : "guess.lone")
        : guessed.length
          ? t("guess.score", { right: guessed.filter(right).length, of: guessed.length })
          : t("guess.told");
    fill(
      page,
      h(
        "header",
        {},
        h("p", { tabindex: -1, "data-key": "guess-lead" }, lead),
        !told && button("unmask", t("guess.unmask"), unmask, { class: "gold" }),
      ),
      h(
        "ul",
        {},
        folk.map((who) => seat(who, told)),
      ),
    );
  };
  const unmask = () => {
    remember(`guesses/${session.key}`, guesses);
    draw(true);
    focusOn("guess-lead");
  };
  draw(unmasked(session, ledger));
  return page;
}
