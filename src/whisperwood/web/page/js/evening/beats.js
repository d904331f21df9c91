// A day as a chain of cause and effect: scheme, talk, quarrel, legend, orders, price, fallout, profit, heat.

import { icon, portrait } from "../art/drawings.js";
import { pebbles, trend } from "../art/tokens.js";
import { change, lotsOf, total } from "../game/history.js";
import { reasons } from "../game/reasons.js";
import { passing } from "../game/trail.js";
import { describe, nameOf, namesOf, tell, translated } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { capital, lower, signed, t, worded } from "../lib/words.js";
import { quote } from "../parley/transcript.js";
import { camps, inQuarrel, scene } from "./quarrel.js";

const REACTIONS = ["believes", "reads", "agrees", "forgets", "doubts", "dropped"];
const FALLOUT = ["tip_came_good", "tip_fooled_me", "asks_loan", "asks_hush", "your_margin_call"];
const TROUBLE = ["margin_call", "pledge_seized", "ruined"];
const FEUDS = ["falling_out", "alliance_broken", "notes_compared", "proved_right"];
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
  const said = (/** @type {Move} */ move) =>
    h("span", {}, describe(desk, move, state.legends), ". ", move.words && [h("q", {}, move.words), " "]);
  // One quotation for each story in a parley: the turn that won the creature over, or else the last try.
  const parleyed = (/** @type {[string, ParleyTurn[]]} */ [to, turns]) => {
    const pitches = turns.filter(({ response }) => response.heard);
    const stories = [...Map.groupBy(pitches, ({ response }) => JSON.stringify(response.heard)).values()];
    const telling = stories.map(
      (tries) => tries.find(({ response }) => response.stance === "believes") ?? tries[tries.length - 1],
    );
    const quoted = (telling.length ? telling : turns.slice(0, 1)).map((turn) => [
      quote(translated(turn.words, turn.words_translated)),
      " ",
    ]);
    return h("span", {}, t("move.parley", { who: nameOf(desk, to) }), ". ", quoted);
  };
  const made = [
    ...[...Map.groupBy(day.parleys, ({ to }) => to)].map(parleyed),
    ...day.moves.filter((move) => !("qty" in move) && move.move !== "parley").map(said),
  ];
  return made.length ? beat("scheme", portrait("patron"), [], made) : [];
}

/** @param {Desk} desk @param {PastDay} day */
function reactions(desk, day) {
  const sorted = day.reactions.toSorted((a, b) => REACTIONS.indexOf(a.kind) - REACTIONS.indexOf(b.kind));
  const alike = Map.groupBy(sorted, ({ kind, claim }) => JSON.stringify([kind, claim]));
  const sentences = [...alike.values()].map((group) => {
    const { kind, claim } = group[0];
    const folk = group.map((reaction) => reaction.who);
    const facts = { who: namesOf(desk, folk), n: group.length };
    if ("against" in claim)
      return t(`evening.${kind}_slur`, { ...facts, other: nameOf(desk, claim.against) });
    const { good, direction } = claim;
    return t(`evening.${kind}`, { ...facts, good, claim: lower(`claim.${direction}`, { good }) });
  });
  const absent = Object.keys(day.voices).filter((who) => day.voices[who].stand_in);
  if (absent.length) sentences.push(t("evening.stand_in", { who: namesOf(desk, absent) }));
  const first = sorted[0]?.who ?? absent[0];
  const expects = day.voices[first]?.expects;
  const mood = expects ? (expects.direction === "up" ? "eager" : "worried") : "wary";
  return beat("reaction", portrait(first, mood), sentences);
}

/** The sides taken in yesterday's quarrel, today's talk, and then tonight's quarrel. @param {Session} session @param {PastDay} day */
function talk(session, day) {
  const { desk } = session;
  const [last, tonight] = [session.days[day.day - 2]?.quarrel, day.quarrel];
  const tellings = day.tellings.filter((telling) => !inQuarrel(day, telling));
  return [
    ...(last ? beat("sides", portrait(last.witness, "wary"), [], camps(desk, day, last)) : []),
    ...(tellings.length
      ? beat("talk", portrait(tellings[0].who, "warm"), [], passing(session, tellings))
      : []),
    ...(tonight ? beat("quarrel", icon(tonight.story.good), [], scene(desk, day, tonight)) : []),
  ];
}

/** Whether anything befell the Patron that a skipped evening would hide. @param {PastDay} day */
export function eventful(day) {
  const kinds = [...FALLOUT, ...TROUBLE, ...VERDICTS, "repaid", "written_off"];
  return [...day.events, ...day.ledger].some(({ kind }) => kinds.includes(kind) || kind.startsWith("heat_"));
}

/** Whether the Patron held, owed or ordered any of a good that day. @param {PastDay} day @param {string} good */
function involved(day, good) {
  return day.accounts.goods.some((own) => own === good);
}

/** The good that the day was about: the Patron's concern, or else the sharpest move. @param {PastDay} day */
export function featured(day) {
  const talked = (/** @type {string} */ good) =>
    Object.values(day.voices).filter(({ expects }) => expects?.good === good).length;
  const interest = (/** @type {string} */ good) =>
    Math.abs(change(day.markets[good].quote)) / 2 +
    8 * talked(good) +
    (day.landed?.good === good ? 45 : 0) +
    (day.moves.some((move) => "good" in move && move.good === good) ? 60 : 0) +
    (involved(day, good) ? 60 : 0) +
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

/** @param {PastDay} day @param {string[]} priced the goods whose prices get a beat of their own */
function legend(day, priced) {
  const { landed } = day;
  if (!landed) return [];
  const turned = t("evening.landed", { legend: worded(landed.title) });
  return beat(
    "legend",
    icon(landed.good),
    [],
    [turned, " ", !priced.includes(landed.good) && quoted(day, landed.good)],
  );
}

/** @param {Desk} desk @param {PastDay} day */
function profit(desk, day) {
  const { profit, gains, deals } = day.accounts;
  const trade = (/** @type {Lot} */ { side, kind, good, qty, filled, price: limit }) => {
    const verb = kind === "own" ? side : side === "buy" ? "cover" : "short";
    const facts = { good, qty, filled, limit, price: day.markets[good].quote.price };
    return filled
      ? t(`evening.${verb}`, facts) + (filled < qty ? ` ${t("evening.partly", facts)}` : "")
      : t("evening.unfilled", facts);
  };
  const parts = gains.map(({ kind, good, amount }) =>
    lower(`gain.${kind}`, { good, amount: signed(amount) }),
  );
  const sentences = [
    ...(parts.length ? [`${capital(parts.join(", "))}.`] : []),
    ...(gains.some(({ kind }) => kind === "paper") ? [t("evening.on_paper")] : []),
    ...lotsOf(day, "patron").map(trade),
    ...deals.map(({ good, short, earned }) =>
      t(`evening.${earned < 0 ? "deal_lost" : "deal_made"}`, {
        deal: lower(`evening.${short ? "a_short" : "a_holding"}`, { good }),
        amount: Math.abs(earned),
      }),
    ),
    ...told(desk, "entry", day.ledger, ACCOUNTS),
  ];
  const lead = h(
    "b",
    { class: `lead ${profit > 0 ? "up" : profit < 0 ? "down" : ""}` },
    t("evening.worth"),
    profit > 0 ? " +" : " ",
    pebbles(profit),
    " ",
  );
  return sentences.length ? beat("profit", icon("pebble"), sentences, lead) : [];
}

/** @param {Desk} desk @param {PastDay} day */
function heat(desk, day) {
  const { heat_before: before, weighed } = day.accounts;
  const judged = day.events.some(({ kind }) => kind === "fined" || kind === "frozen");
  const sentences = [
    ...day.ledger.filter(({ kind }) => kind.startsWith("heat_")).map((entry) => tell(desk, "entry", entry)),
    ...told(desk, "event", day.events, VERDICTS),
  ];
  if (weighed !== day.heat)
    sentences.push(t(judged ? "evening.judged" : "evening.cools", { weighed, amount: weighed - day.heat }));
  const lead = h("b", { class: "lead" }, `${before} → ${day.heat} `);
  return sentences.length
    ? beat("heat", portrait("magistrate", day.heat > before ? "angry" : "wary"), sentences, lead)
    : [];
}

/** @param {Session} session @param {PastDay} day */
export function beats(session, day) {
  const { desk } = session;
  const good = featured(day);
  const others = day.accounts.goods.filter((other) => other !== good);
  const victim = day.events.find(({ kind }) => TROUBLE.includes(kind));
  const judge = day.ledger.find(({ kind }) => FALLOUT.includes(kind));
  return [
    ...schemes(session, day),
    ...reactions(desk, day),
    ...talk(session, day),
    ...legend(day, [good, ...others]),
    ...orders(desk, day, good),
    ...beat(
      "price",
      icon(good),
      [],
      [quoted(day, good), reasons(session.days, day.day, good), others.map((other) => quoted(day, other))],
    ),
    ...beat(
      "fallout",
      portrait(
        (victim ?? judge ?? day.events.find(({ kind }) => FEUDS.includes(kind)))?.who || "patron",
        victim ? "sad" : judge?.kind === "tip_came_good" ? "glad" : "wary",
      ),
      [
        ...told(desk, "event", day.events, [...TROUBLE, ...FEUDS]),
        ...told(desk, "entry", day.ledger, FALLOUT),
      ],
    ),
    ...profit(desk, day),
    ...heat(desk, day),
  ];
}
