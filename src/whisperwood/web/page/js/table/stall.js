// One creature: its face, its words beside its real orders, what it grows and lacks, and the schemes.

import { figure } from "../art/drawings.js";
import { claimToken, goodToken, pebbles } from "../art/tokens.js";
import { lotsOf, sameClaim } from "../game/history.js";
import { moodOf } from "../game/moods.js";
import { voiceLabel } from "../game/trail.js";
import { nameOf, spoken } from "../game/wording.js";
import { button, h, unseen } from "../lib/dom.js";
import { term } from "../lib/terms.js";
import { lower, t } from "../lib/words.js";

const SCHEMES = ["whisper", "lend", "bribe", "ally"];
// A speech of more characters than this is set in smaller type.
const LONG_SPEECH = 70;

/** @param {string} label @param {Child[]} tokens */
function row(label, tokens) {
  return tokens.length > 0 && h("span", { class: "row" }, h("small", {}, label), " ", tokens);
}

/** @param {Table} table @param {string} who */
function bubble({ desk, days }, who) {
  const creature = desk.creatures[who];
  if (creature.returns)
    return h("div", { class: "bubble told" }, h("p", {}, t("stall.banished", { day: creature.returns })));
  const quarrel = days.at(-1)?.quarrel;
  const voice = quarrel?.witness === who ? quarrel.denial : days.at(-1)?.voices[who];
  if (!voice)
    return h("div", { class: "bubble told" }, h("p", {}, t(`temperament.${creature.character.temperament}`)));
  const { lang, words } = spoken(voice);
  const lots = lotsOf(days.at(-1), who);
  const tokens = (/** @type {(lot: Lot) => boolean} */ wanted) =>
    lots.filter(wanted).map((lot) => goodToken(lot.good, lot.qty));
  return h(
    "div",
    { class: `bubble ${words ? "" : "silent"}` },
    words
      ? h("p", { lang, class: words.length > LONG_SPEECH && "long" }, words)
      : h("small", {}, lower("voice.silent")),
    // A day that a stand-in played has its label among the tags.
    !days.at(-1)?.voices[who].stand_in && voiceLabel(voice),
    h(
      "div",
      { class: "deeds" },
      row(
        lower("stall.bid"),
        tokens((lot) => lot.side === "buy"),
      ),
      row(
        lower("stall.offered"),
        tokens((lot) => lot.side === "sell" && lot.kind !== "forced"),
      ),
      row(
        lower("stall.forced"),
        tokens((lot) => lot.kind === "forced"),
      ),
    ),
  );
}

/** @param {Table} table @param {string} who */
function tags({ desk, days }, who) {
  const { expects, scoffs, heard, loan, plea, witness } = desk.creatures[who];
  const pact = desk.alliances.find(({ members }) => members.includes(who));
  const ally = pact?.members.find((member) => member !== who);
  const tag = (/** @type {string} */ kind, /** @type {Child[]} */ ...words) =>
    h("li", { class: `tag ${kind}` }, words);
  return [
    expects && tag("belief", lower("stall.expects"), " ", claimToken(expects)),
    scoffs && tag("heard", lower("stall.scoffs"), " ", claimToken(scoffs)),
    heard && !sameClaim(expects, heard) && tag("heard", lower("stall.heard"), " ", claimToken(heard)),
    loan &&
      (loan.called
        ? tag("alarm", lower("term.margin_call.name"))
        : tag("owes", lower("stall.owes"), " ", pebbles(loan.owed))),
    plea && tag("alarm", lower(`stall.plea_${plea.kind}`)),
    witness && !plea && ally !== "patron" && tag("heard", term("witness", lower("term.witness.name"))),
    ally &&
      tag(
        "pact",
        ally === "patron" ? lower("stall.your_ally") : lower("stall.allied", { who: nameOf(desk, ally) }),
      ),
    days.at(-1)?.voices[who]?.stand_in &&
      tag("alarm stand-in", term("stand_in", lower("term.stand_in.name"))),
  ];
}

/** @param {Table} table @param {string} who @param {number} place */
export function stall(table, who, place) {
  const creature = table.desk.creatures[who];
  const { name, main, side } = creature.character;
  const mood = moodOf(table, who);
  const lacks = Object.keys(creature.spare).filter((good) => creature.spare[good] < 0);
  const study = () => table.show({ tab: "folk", who });
  const scheme = (/** @type {string} */ move, className = "") =>
    button(`${move}-${who}`, t(`verb.${move}`), () => table.slips.open({ move, to: who }), {
      class: className,
      "aria-label": t(`stall.${move}`, { who: name }),
    });
  return h(
    "article",
    {
      class: `stall ${creature.returns ? "banished" : ""}`,
      "data-who": who,
      "--place": place,
      "aria-label": name,
    },
    bubble(table, who),
    h(
      "div",
      { class: "keeper" },
      h("div", { class: "body", onclick: study }, figure(who, mood), unseen(t(`mood.${mood}`))),
      h("span", { class: "pondering" }),
      table.open && !creature.returns && scheme("parley", "gold accost"),
      h("ul", { class: "tags" }, tags(table, who)),
    ),
    h(
      "div",
      { class: "counter" },
      h(
        "header",
        {},
        h("h2", {}, button(`study-${who}`, name, study, { class: "link" })),
        h("span", { class: `regard ${creature.regard}` }, lower(`regard.${creature.regard}`)),
        pebbles(creature.purse),
      ),
      h(
        "p",
        {},
        row(lower("stall.grows"), [goodToken(main), goodToken(side)]),
        row(
          lower("stall.lacks"),
          lacks.map((good) => goodToken(good)),
        ),
      ),
      table.open &&
        h(
          "div",
          { class: "actions" },
          SCHEMES.map((move) => scheme(move)),
        ),
    ),
  );
}
