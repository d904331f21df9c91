// A day as a chain of cause and effect: scheme, reaction, legend, orders, price, fallout, profit, heat.

import { icon, portrait } from "../art/drawings.js";
import { pebbles, trend } from "../art/tokens.js";
import { change, lotsOf, sameClaim, total } from "../game/history.js";
import { reasons } from "../game/reasons.js";
import { describe, nameOf, namesOf, tell } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { lower, t, worded } from "../lib/words.js";

const FALLOUT = ["tip_came_good", "tip_fooled_me", "asks_loan", "asks_hush", "your_margin_call"];
const TROUBLE = ["margin_call", "pledge_seized", "ruined"];
const ACCOUNTS = ["repaid", "written_off", "rot", "advance", "short_lapsed"];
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
    h("span", {}, describe(desk, move, state.legends), ". ", move.words && [h("q", {}, move.words), " "]);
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
  const verdict = (/** @type {string} */ who) =>
    sameClaim(day.voices[who]?.expects, whispered.get(who)) ? "believes" : "doubts";
  for (const [key, group] of Map.groupBy(whispered.keys(), verdict)) {
    sentences.push(t(`evening.${key}`, { who: namesOf(desk, group), n: group.length }));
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
  const dropped = folk.filter((who) => eve?.voices[who]?.expects && !day.voices[who].expects);
  for (const [good, group] of Map.groupBy(dropped, (who) => eve?.voices[who].expects?.good)) {
    sentences.push(t("evening.dropped", { who: namesOf(desk, group), n: group.length, good }));
  }
  const absent = folk.filter((who) => day.voices[who].stand_in);
  if (absent.length) sentences.push(t("evening.stand_in", { who: namesOf(desk, absent) }));
  const first = [...whispered.keys(), ...swayed, ...dropped, ...absent][0];
  const expects = day.voices[first]?.expects;
  return beat(
    "reaction",
    portrait(first, expects ? (expects.direction === "up" ? "eager" : "worried") : "wary"),
    sentences,
  );
}

/** The good that the day was about: the Patron's concern, or else the sharpest move. @param {PastDay} day */
export function featured(day) {
  const talked = (/** @type {string} */ good) =>
    Object.values(day.voices).filter(({ expects }) => expects?.good === good).length;
  const interest = (/** @type {string} */ good) =>
    Math.abs(change(day.markets[good].quote)) / 2 +
    8 * talked(good) +
    (day.landed?.good === good ? 45 : 0) +
    (day.moves.some((move) => move.good === good) ? 60 : 0) +
    (day.ledger.some((entry) => entry.good === good) ? 15 : 0) +
    (day.events.some((event) => event.good === good && event.who) ? 40 : 0);
  return Object.keys(day.markets).sort((a, b) => interest(b) - interest(a))[0];
}

/** @param {Desk} desk @param {PastDay} day @param {string} good */
function orders(desk, day, good) {
  const lots = day.markets[good].book.filter((lot) => lot.filled);
  const trader = (/** @type {[string, Lot[]]} */ [who, own]) => {
    const name =
      who === "patron"
        ? lower("common.you")
        : who === "caravan"
          ? lower("auction.caravan")
          : nameOf(desk, who);
    return [
      h(
        "span",
        { class: "trader" },
        portrait(who),
        `${name} `,
        h(
          "b",
          {},
          total(own, (lot) => lot.filled),
        ),
      ),
      " ",
    ];
  };
  const side = (/** @type {string} */ key, /** @type {(lot: Lot) => boolean} */ wanted) =>
    lots.some(wanted) &&
    h(
      "span",
      { class: "side" },
      t(`evening.${key}`, { good }),
      " ",
      [...Map.groupBy(lots.filter(wanted), (lot) => lot.account)].map(trader),
    );
  const sides = [
    side("buyers", (lot) => lot.side === "buy"),
    side("forced", (lot) => lot.side === "sell" && lot.kind === "forced"),
    side("sellers", (lot) => lot.side === "sell" && lot.kind !== "forced"),
  ];
  return beat("orders", portrait("caravan"), [], lots.length > 0 && sides);
}

/** @param {PastDay} day @param {string} good */
function quoted(day, good) {
  const { quote } = day.markets[good];
  return h(
    "b",
    { class: "lead" },
    `${t(`good.${good}`)} ${quote.before} → ${quote.price} `,
    trend(change(quote)),
    " ",
  );
}

/** @param {PastDay} day @param {string} good the featured one, whose price has a link of its own */
function legend(day, good) {
  const { landed } = day;
  if (!landed) return [];
  const turned = t("evening.landed", { legend: worded(landed.title) });
  return beat(
    "legend",
    icon(landed.good),
    [],
    [turned, " ", landed.good !== good && quoted(day, landed.good)],
  );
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
  const lots = lotsOf(day, "patron");
  const stocked = gain < 0 && lots.some((lot) => lot.filled && lot.side === "buy" && lot.kind === "own");
  const summed = (/** @type {string} */ wanted) => {
    const amount = total(day.ledger, (entry) => (entry.kind === wanted ? entry.amount : 0));
    return amount ? [t(`evening.${wanted}`, { amount })] : [];
  };
  const sentences = [
    ...lots.map(trade),
    ...(stocked ? [t("evening.on_paper")] : []),
    ...["cut", "fee"].flatMap(summed),
    ...told(desk, "entry", day.ledger, ACCOUNTS),
  ];
  const paid = gain < 0 && day.moves.some(({ move }) => move === "bribe" || move === "ally");
  if (paid || !sentences.length) sentences.push(t(paid ? "evening.paid" : "evening.revalued"));
  const lead = h(
    "b",
    { class: `lead ${gain > 0 ? "up" : gain < 0 ? "down" : ""}` },
    t("evening.worth"),
    gain > 0 ? " +" : " ",
    pebbles(gain),
    " ",
  );
  return gain || lots.length ? beat("profit", icon("pebble"), sentences, lead) : [];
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
  const good = featured(day);
  const victim = day.events.find(({ kind }) => TROUBLE.includes(kind));
  const judge = day.ledger.find(({ kind }) => FALLOUT.includes(kind));
  return [
    ...schemes(session, day),
    ...reactions(desk, day, eve),
    ...legend(day, good),
    ...orders(desk, day, good),
    ...beat("price", icon(good), [], [quoted(day, good), reasons(session.days, day.day, good)]),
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
