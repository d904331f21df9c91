// Which model played whom. The player guesses first.

import { figure } from "../art/drawings.js";
import { moodOf } from "../game/moods.js";
import { councilName, nameOf } from "../game/wording.js";
import { button, fill, focusOn, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { listed, t } from "../lib/words.js";

/** The models' names, sorted so that their order gives nothing away. @param {OpenLedger} ledger */
const candidates = (ledger) => [...new Set(Object.values(ledger.riddles).map(({ model }) => model))].sort();

/** With fewer than two models there is nothing to guess. @param {Session} session @param {OpenLedger} ledger */
export function unmasked(session, ledger) {
  return candidates(ledger).length < 2 || recall(`guesses/${session.key}`) !== null;
}

/** @param {Tells} tells */
const habits = ({ pace, strays, grain }) => [
  t("guess.pace", { times: Math.round(10 * pace) / 10 }),
  t("guess.strays", { percent: Math.round(100 * strays) }),
  t("guess.grain", { letters: Math.round(100 * grain) / 100 }),
];

/** How each model usually plays, for comparing with the creatures. @param {OpenLedger} ledger */
function fieldGuide(ledger) {
  const rows = Object.entries(ledger.usual).map(([model, tells]) =>
    h("p", {}, h("b", {}, councilName(model)), " ", habits(tells).join(" · ")),
  );
  return rows.length > 0 && h("section", { class: "field-guide" }, h("h3", {}, t("guess.usual")), rows);
}

/** @param {Session} session @param {OpenLedger} ledger */
export function whoWasWho(session, ledger) {
  const page = h("div", { class: "guessing" });
  const folk = Object.keys(ledger.models);
  /** @type {By<string>} */
  const guesses = recall(`guesses/${session.key}`) ?? {};
  const right = (/** @type {string} */ who) => guesses[who] === ledger.riddles[who]?.model;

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
    ledger.stand_ins[who] > 0 && h("small", {}, t("guess.stand_ins", { n: ledger.stand_ins[who] })),
    guesses[who] &&
      h(
        "span",
        { class: `stamp ${right(who)}` },
        right(who) ? t("guess.right") : t("guess.wrong", { model: councilName(guesses[who]) }),
      ),
  ];
  const seat = (/** @type {string} */ who, /** @type {boolean} */ told) => {
    const riddle = ledger.riddles[who];
    return h(
      "li",
      {},
      figure(who, moodOf(session, who)),
      h("h3", {}, nameOf(session.desk, who)),
      told || !riddle ? answer(who) : question(who),
      riddle && h("small", { class: "habits" }, habits(riddle.tells).join("\n")),
      riddle?.clues.map((line) => h("q", { lang: "en" }, line)),
    );
  };
  const draw = (/** @type {boolean} */ told) => {
    const guessed = folk.filter((who) => guesses[who]);
    const [first, ...others] = new Set(Object.values(ledger.models).flat());
    const lone = first && !others.length && !Object.values(ledger.stand_ins).some(Boolean);
    const lead = !told
      ? t("guess.ask")
      : guessed.length
        ? t("guess.score", { right: guessed.filter(right).length, of: guessed.length })
        : t(lone ? (first === "scripted" ? "guess.scripted" : "guess.lone") : "guess.told");
    fill(
      page,
      h(
        "header",
        {},
        h("p", { tabindex: -1, "data-key": "guess-lead" }, lead),
        !told && button("unmask", t("guess.unmask"), unmask, { class: "gold" }),
      ),
      fieldGuide(ledger),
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
