// Each whisper: whether it was true, who believed it, how it travelled and what it earned.

import { portrait } from "../art/drawings.js";
import { claimToken } from "../art/tokens.js";
import { priceChart } from "../charts/prices.js";
import { prices, sameClaim } from "../game/history.js";
import { mouth, patronsWords, told } from "../game/trail.js";
import { nameOf, tell, translated } from "../game/wording.js";
import { choice, choices } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { lower, signed, t } from "../lib/words.js";
import { answerMood, quote } from "../parley/transcript.js";
import { whatIf } from "./what-if.js";

const QUARRELS = ["falling_out", "alliance_broken", "notes_compared"];

/** @param {Tip} tip */
function stamp(tip) {
  const verdict = tip.true === null ? "tips.unheard" : tip.true ? "outlook.true" : "outlook.bait";
  return h("span", { class: `stamp ${tip.true}` }, t("against" in tip.claim ? "tips.slur" : verdict));
}

/** The player's words, followed by each retelling of them. @param {Session} session @param {Tip} tip */
function trail(session, tip) {
  const { desk, days } = session;
  const who = nameOf(desk, tip.to);
  const caption = `${t("common.day", { day: tip.day })} · ${t(tip.paid ? "trail.you_paid" : "trail.you", { who })}`;
  const turn = (/** @type {number} */ place) => {
    const reply = days[tip.day - 1].parleys.find(({ move }) => move === place);
    return [
      mouth("patron", "calm", caption, quote(patronsWords(session, tip.day, place, tip.words))),
      reply &&
        mouth(tip.to, answerMood(reply), who, quote(translated(reply.response.say, reply.translations))),
    ];
  };
  return h(
    "ol",
    { class: "trail", "aria-label": t("trail.title") },
    tip.turns.map(turn),
    !tip.paid && tip.fate !== "believes" && mouth(tip.to, "wary", who, lower(`tips.${tip.fate}`)),
    tip.trail.map((telling) => told(session, telling, true)),
  );
}

/** What came of a slur. @param {Session} session @param {Tip} tip @param {Slur} slur */
function quarrel({ desk, days }, tip, { against }) {
  const events = days[tip.day - 1].events.filter(
    ({ kind, who, other }) => QUARRELS.includes(kind) && who === tip.to && other === against,
  );
  const came = tip.fate === "believes" ? events.map((event) => tell(desk, "event", event)) : [];
  return h("p", {}, came.join(" ") || t("tips.no_quarrel"));
}

/** @param {Tip} tip @param {string} good */
function profit(tip, good) {
  if (tip.fate !== "believes") return h("p", {}, t("tips.earned_nothing"));
  return h(
    "p",
    {},
    t(tip.shared ? "tips.earned_shared" : "tips.earned", { good }),
    " ",
    h("b", { class: `score ${tip.earned < 0 ? "down" : "up"}` }, signed(tip.earned)),
  );
}

/** @param {Session} session @param {Tip} tip @param {AbortSignal} until */
function account(session, tip, until) {
  const { claim, label } = tip;
  const title = h("h2", {}, quote(patronsWords(session, tip.day, tip.move, tip.words)), " ", stamp(tip));
  if ("against" in claim)
    return [title, trail(session, tip), quarrel(session, tip, claim), whatIf(session, tip, () => {}, until)];
  const { good } = claim;
  const extra = Object.entries(tip.believers).map(([who, day]) => ({
    day,
    kind: "believer",
    words: nameOf(session.desk, who),
  }));
  const chart = h("div", { class: "plot" });
  const plot = (/** @type {number[][]} */ other) =>
    fill(chart, priceChart(session, good, { day: tip.day, extra, other }));
  const imagine = (/** @type {ImaginedDay[]} */ days) =>
    plot([
      [tip.day - 1, prices(session, good)[tip.day - 1]],
      ...days.map((day) => [day.day, day.prices[good]]),
    ]);
  plot([]);
  return [
    title,
    ("against" in label || !sameClaim(claim, label)) &&
      h("p", {}, t("tips.heard_as", { claim: lower(`claim.${claim.direction}`, { good }) })),
    h("div", { class: "spread" }, trail(session, tip), chart),
    profit(tip, good),
    whatIf(session, tip, imagine, until),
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
  const reach = (/** @type {Tip} */ tip) => Object.keys(tip.believers).length;
  const [best] = tips.toSorted(
    (a, b) => Math.sign(reach(b)) - Math.sign(reach(a)) || b.earned - a.earned || reach(b) - reach(a),
  );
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
          "against" in tip.claim ? `→ ${nameOf(session.desk, tip.claim.against)}` : claimToken(tip.claim),
        ),
        h(
          "small",
          {},
          lower("tips.believers", { n: reach(tip) }),
          tip.earned !== 0 && ` · ${signed(tip.earned)}`,
          tip.earned !== 0 && tip.shared && ` ${lower("tips.shared")}`,
        ),
      ),
      stamp(tip),
    ];
    return choice("tip", `${tip.day}-${tip.move}`, tip === best, label, () => read(tip));
  };
  read(best);
  return h("div", { class: "tips" }, choices(t("ending.whispers"), "listed", tips.map(entry)), detail);
}
