// A day as a chain of cause and effect: scheme, reaction, legend, orders, price, fallout, profit, heat.

import { icon, portrait } from "../art/drawings.js";
import { pebbles, trend } from "../art/tokens.js";
import { change, lotsOf, sameClaim, total } from "../game/history.js";
import { describe, nameOf, namesOf, reasons, tell } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { listed, lower, t, worded } from "../lib/words.js";

const FALLOUT = ["tip_came_good", "tip_fooled_me", "asks_loan", "asks_hush", "your_margin_call"];
const TROUBLE = ["margin_call", "pledge_seized", "ruined"];
const ACCOUNTS = ["repaid", "written_off", "cut", "fee", "rot", "advance"];
const VERDICTS = ["inquiry", "dismissed", "audit", "fined", "frozen", "exiled"];

/** @typedef {{kind: string, face: Element, body: Child}} Beat */

/** @param {string} kind @param {Element} face @param {string[]} sentences @param {Child} [lead] @returns {Beat[]} */
function beat(kind, face, sentences, lead) {
  return sentences.length || lead ? [{ kind, face, body: [lead, explained(sentences.join(" "))] }] : [];
}

/** @param {Desk} desk @param {"event" | "entry"} section @param {Happening[]} events @param {string[]} kinds */
function told(desk, section, events, kinds) {
  return events.filter(({ kind }) => kinds.includes(kind)).map((event) => tell(desk, section, event));
}

/** @param {Session} session @param {PastDay} day */
function schemes({ desk, state }, day) {
  const made = day.moves.filter((move) => !move.qty);
  const said = (/** @type {Move} */ move) =>
    h("span", {}, describe(desk, move, state.legends), move.words && [" ", h("q", {}, move.words)], ". ");
  return made.length ? beat("scheme", portrait("patron"), [], made.map(said)) : [];
}

/** @param {Desk} desk @param {PastDay} day @param {PastDay | undefined} eve */
function reactions(desk, day, eve) {
  const folk = Object.keys(day.voices);
  const sentences = [];
  const whispers = day.moves.filter((move) => move.move === "whisper");
  const whispered = new Map(
    whispers.map(({ to, good, claim }) => [to ?? "", { good: good ?? "", direction: claim ?? "up" }]),
  );
  for (const [who, claim] of whispered) {
    const verdict = sameClaim(day.voices[who]?.expects, claim) ? "believes" : "doubts";
    sentences.push(t(`evening.${verdict}`, { who: nameOf(desk, who) }));
  }
  const swayed = folk.filter((who) => {
    const { expects } = day.voices[who];
    return (
      expects && !sameClaim(expects, eve?.voices[who]?.expects) && !sameClaim(expects, whispered.get(who))
    );
  });
  for (const group of Map.groupBy(swayed, (who) => JSON.stringify(day.voices[who].expects)).values()) {
    const { good, direction } = /** @type {Claim} */ (day.voices[group[0]].expects);
    sentences.push(t(`evening.expect_${direction}`, { who: namesOf(desk, group), n: group.length, good }));
  }
  const absent = folk.filter((who) => day.voices[who].stand_in);
  if (absent.length) sentences.push(t("evening.stand_in", { who: namesOf(desk, absent) }));
  const first = [...whispered.keys(), ...swayed, ...absent][0];
  const expects = day.voices[first]?.expects;
  return beat(
    "reaction",
    portrait(first, expects ? (expects.direction === "up" ? "eager" : "worried") : "wary"),
    sentences,
  );
}

/** The good that the day was about: the Patron's concern, or else the sharpest move. @param {PastDay} day */
function byInterest(day) {
  const interest = (/** @type {string} */ good) =>
    Math.abs(change(day.markets[good].quote)) +
    (day.landed?.good === good ? 60 : 0) +
    (day.moves.some((move) => move.good === good) ? 40 : 0) +
    (day.ledger.some((entry) => entry.good === good) ? 20 : 0);
  return Object.keys(day.markets).sort((a, b) => interest(b) - interest(a));
}

/** @param {Desk} desk @param {PastDay} day @param {string} good */
function orders(desk, day, good) {
  const lots = day.markets[good].book.filter((lot) => lot.filled);
  const side = (/** @type {string} */ key, /** @type {Lot[]} */ some) => {
    const name = (/** @type {string} */ who) => (who === "patron" ? lower("common.you") : nameOf(desk, who));
    const parts = [...Map.groupBy(some, (lot) => lot.account)].map(
      ([who, own]) => `${name(who)}\u00a0(${total(own, (lot) => lot.filled)})`,
    );
    return parts.length ? [t(`evening.${key}`, { who: listed(parts), good })] : [];
  };
  const forced = (/** @type {Lot} */ lot) => lot.side === "sell" && lot.kind === "forced";
  return beat("orders", portrait("caravan"), [
    ...side(
      "buyers",
      lots.filter((lot) => lot.side === "buy"),
    ),
    ...side("forced", lots.filter(forced)),
    ...side(
      "sellers",
      lots.filter((lot) => lot.side === "sell" && !forced(lot)),
    ),
  ]);
}

/** @param {PastDay} day @param {string} good */
function price(day, good) {
  const { quote } = day.markets[good];
  const lead = h(
    "b",
    { class: "lead" },
    `${t(`good.${good}`)} ${quote.before} → ${quote.price} `,
    trend(change(quote)),
    " ",
  );
  return beat("price", icon(good), reasons(day.markets[good]), lead);
}

/** @param {Desk} desk @param {PastDay} day @param {number} gain */
function profit(desk, day, gain) {
  const trade = (/** @type {Lot} */ { side, kind, good, qty, filled }) => {
    const verb = kind === "own" ? side : side === "buy" ? "cover" : "short";
    const facts = { good, qty, filled, price: day.markets[good].quote.price };
    return filled
      ? t(`evening.${verb}`, facts) + (filled < qty ? ` ${t("evening.partly", facts)}` : "")
      : t("evening.unfilled", facts);
  };
  const sentences = [...lotsOf(day, "patron").map(trade), ...told(desk, "entry", day.ledger, ACCOUNTS)];
  const lead = h(
    "b",
    { class: `lead ${gain > 0 ? "up" : gain < 0 ? "down" : ""}` },
    t("evening.worth"),
    gain > 0 ? " +" : " ",
    pebbles(gain),
    " ",
  );
  return sentences.length || gain ? beat("profit", icon("pebble"), sentences, lead) : [];
}

/** @param {Desk} desk @param {PastDay} day @param {number} before */
function heat(desk, day, before) {
  const sentences = [
    ...day.ledger.filter(({ kind }) => kind.startsWith("heat_")).map((entry) => tell(desk, "entry", entry)),
    ...told(desk, "event", day.events, VERDICTS),
  ];
  const lead = h("b", { class: "lead" }, `${before} → ${day.heat} `);
  return sentences.length
    ? beat("heat", portrait("magistrate", day.heat > before ? "angry" : "wary"), sentences, lead)
    : [];
}

/** @param {Session} session @param {PastDay} day */
export function beats(session, day) {
  const { desk } = session;
  const eve = day.day > 1 ? session.days[day.day - 2] : undefined;
  const before = eve ?? session.opening;
  const [good] = byInterest(day);
  const victim = day.events.find(({ kind }) => TROUBLE.includes(kind));
  const judge = day.ledger.find(({ kind }) => FALLOUT.includes(kind));
  return [
    ...schemes(session, day),
    ...reactions(desk, day, eve),
    ...(day.landed
      ? beat("legend", icon(day.landed.good), [t("evening.landed", { legend: worded(day.landed.title) })])
      : []),
    ...orders(desk, day, good),
    ...price(day, good),
    ...beat(
      "fallout",
      portrait(
        (victim ?? judge)?.who || "patron",
        victim ? "sad" : judge?.kind === "tip_came_good" ? "glad" : "wary",
      ),
      [...told(desk, "event", day.events, TROUBLE), ...told(desk, "entry", day.ledger, FALLOUT)],
    ),
    ...profit(desk, day, day.fortune - before.fortune),
    ...heat(desk, day, before.heat),
  ];
}
