// Which model played whom. The player guesses first.

import { figure } from "../art/drawings.js";
import { moodOf } from "../game/moods.js";
import { councilName, nameOf } from "../game/wording.js";
import { button, fill, focusOn, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { listed, lower, t } from "../lib/words.js";

const KINDS = ["plain", "oblique", "calm"];

/** The models' names, sorted so that their order gives nothing away. @param {OpenLedger} ledger */
const candidates = (ledger) => [...new Set(Object.values(ledger.riddles).map(({ model }) => model))].sort();

/** With fewer than two models there is nothing to guess. @param {Session} session @param {OpenLedger} ledger */
export function unmasked(session, ledger) {
  return candidates(ledger).length < 2 || recall(`guesses/${session.key}`) !== null;
}

/** How many signs of each kind were read rightly in this game. @param {Riddle} riddle */
function judgement({ tells }) {
  const scores = Object.entries(tells).map(([kind, { right, of }]) =>
    t("guess.read", { kind: lower(`guess.${kind}`), right, of }),
  );
  return scores.length > 0 && h("small", { class: "habits" }, scores.join("\n"));
}

/** How each model usually reads, for comparing with the creatures. @param {OpenLedger} ledger */
function fieldGuide({ usual }) {
  const percent = (/** @type {Score | undefined} */ score) =>
    h("td", {}, score && t("common.percent", { amount: Math.round((100 * score.right) / score.of) }));
  const rows = Object.entries(usual).map(([model, tells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, councilName(model)),
      KINDS.map((kind) => percent(tells[kind])),
    ),
  );
  const headings = ["usual", ...KINDS].map((key) => h("th", { scope: "col" }, t(`guess.${key}`)));
  return (
    rows.length > 0 &&
    h("table", { class: "field-guide" }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows))
  );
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
      riddle && judgement(riddle),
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
