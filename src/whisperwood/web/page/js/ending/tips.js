// Each whisper: whether it was true, who believed it, how it travelled and what it earned.

import { portrait } from "../art/drawings.js";
import { claimToken } from "../art/tokens.js";
import { priceChart } from "../charts/prices.js";
import { sameClaim } from "../game/history.js";
import { mouth, told } from "../game/trail.js";
import { nameOf, stockWords, translated } from "../game/wording.js";
import { choice, choices } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { lower, signed, t } from "../lib/words.js";
import { answerMood, quote } from "../parley/transcript.js";
import { whatIf } from "./what-if.js";

/** @param {Tip} tip */
const stamp = (tip) =>
  h(
    "span",
    { class: `stamp ${tip.true}` },
    t(tip.true === null ? "tips.unheard" : tip.true ? "outlook.true" : "outlook.bait"),
  );

/** From the player's words to their last form. @param {Session} session @param {Tip} tip */
function trail(session, tip) {
  const { desk, days } = session;
  const caption = `${t("common.day", { day: tip.day })} · ${t(tip.paid ? "trail.you_paid" : "trail.you", { who: nameOf(desk, tip.to) })}`;
  const turns = tip.parley ? days[tip.day - 1].parleys.filter(({ to }) => to === tip.to) : [];
  const turn = (/** @type {ParleyTurn} */ it) => [
    mouth("patron", "calm", caption, quote(translated(it.words, it.words_translated))),
    mouth(it.to, answerMood(it), nameOf(desk, it.to), quote(translated(it.response.say, it.translations))),
  ];
  return h(
    "ol",
    { class: "trail", "aria-label": t("trail.title") },
    tip.parley
      ? turns.filter(({ failure }) => !failure).map(turn)
      : mouth("patron", "calm", caption, h("q", {}, wordsOf(session, tip))),
    !(tip.paid || tip.to in tip.believers) &&
      mouth(tip.to, "wary", nameOf(desk, tip.to), lower("tips.unmoved")),
    tip.trail.map((telling) => told(session, telling, true)),
  );
}

/** @param {Session} session @param {Tip} tip */
function wordsOf({ days }, tip) {
  const turn = days[tip.day - 1].parleys.find(({ move }) => move === tip.move);
  if (turn) return translated(turn.words, turn.words_translated).words;
  return tip.own_words ? tip.words : stockWords(tip.label, tip.words);
}

/** @param {Session} session @param {Tip} tip @param {AbortSignal} until */
function account(session, tip, until) {
  const { desk } = session;
  const { good } = tip.claim;
  const extra = Object.entries(tip.believers).map(([who, day]) => ({
    day,
    kind: "believer",
    words: nameOf(desk, who),
  }));
  const chart = h("div", { class: "plot" });
  const plot = (/** @type {number[][]} */ other) =>
    fill(chart, priceChart(session, good, { day: tip.day, extra, other }));
  plot([]);
  return [
    h("h2", {}, h("q", {}, wordsOf(session, tip)), " ", stamp(tip)),
    !sameClaim(tip.claim, tip.label) &&
      h("p", {}, t("tips.heard_as", { claim: lower(`claim.${tip.claim.direction}`, { good }) })),
    h("div", { class: "spread" }, trail(session, tip), chart),
    h(
      "p",
      {},
      t(tip.shared ? "tips.earned_shared" : "tips.earned", { good }),
      " ",
      h("b", { class: `score ${tip.earned < 0 ? "down" : "up"}` }, signed(tip.earned)),
    ),
    whatIf(session, tip, plot, until),
  ];
}

/** @param {Session} session @param {OpenLedger} ledger @param {AbortSignal} leaving */
export function whispers(session, { tips }, leaving) {
  if (!tips.length) return h("p", { class: "blank" }, t("tips.none"));
  const detail = h("div", { class: "account" });
  let reading = new AbortController();
  const read = (/** @type {Tip} */ tip) => {
    reading.abort();
    reading = new AbortController();
    fill(detail, account(session, tip, AbortSignal.any([leaving, reading.signal])));
  };
  const [best] = tips.toSorted((a, b) => b.earned - a.earned);
  const entry = (/** @type {Tip} */ tip) => {
    const label = [
      portrait(tip.to),
      h(
        "span",
        {},
        h(
          "b",
          {},
          t("common.day", { day: tip.day }),
          ` · ${nameOf(session.desk, tip.to)} `,
          claimToken(tip.claim),
        ),
        h(
          "small",
          {},
          lower("tips.believers", { n: Object.keys(tip.believers).length }),
          ` · ${signed(tip.earned)}`,
          tip.shared && ` ${lower("tips.shared")}`,
        ),
      ),
      stamp(tip),
    ];
    return choice("tip", `${tip.day}-${tip.move}`, tip === best, label, () => read(tip));
  };
  read(best);
  return h("div", { class: "tips" }, choices(t("ending.whispers"), "listed", tips.map(entry)), detail);
}
