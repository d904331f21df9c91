// What needs the Patron's eye this morning, the most pressing first, each with the move that answers it.

import { icon, portrait } from "../art/drawings.js";
import { about, endWords, sentenceWords, supposing, verdictWords } from "../game/forecast.js";
import { landing, namesOf, tell } from "../game/wording.js";
import { button, fill, h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { keysUnder, lower, t, worded } from "../lib/words.js";

const MOST_SHOWN = 3;
const CARD_WARNING_DAYS = 2;

/**
 * `due` is the day on which an urgent notice must be dealt with. `answer` is a key of `state.offers`.
 * @typedef {{face: Element, words: string, due?: number, answer?: string} | false | null | undefined} Notice
 */

/**
 * Tonight's ruling in each forecast case, and on the last day how the game would end.
 * @param {Case[]} cases
 * @param {boolean} tried
 */
function inCourt(cases, tried) {
  const told = cases.map((one) => {
    const parts = [
      tried && lower("notice.heat", { amount: about(one.heat), verdict: verdictWords(one.verdict) }),
      one.fortune !== null && lower("notice.end", { end: endWords(one.fortune) }),
    ];
    const outcome = parts.filter(Boolean).join(lower("notice.and"));
    return outcome && t("notice.case", { given: supposing(one) || lower("notice.as_planned"), outcome });
  });
  const { worst } = cases.reduce((one, other) => (other.heat.high > one.heat.high ? other : one));
  const graver = cases.every(({ verdict }) => verdict.sentence !== worst.sentence);
  const convicts = cases.some(({ verdict }) => verdict.sentence !== "dismissed");
  return [
    ...told,
    graver && t("outlook.at_worst", { verdict: (convicts ? sentenceWords : verdictWords)(worst) }),
  ];
}

/** @param {State} state @returns {Notice[]} */
function fromTheLaw({ desk, forecast, sandbox }) {
  if (!forecast) return [];
  const { cases, rulings, later, looming, fine } = forecast;
  const face = () => portrait("magistrate", "angry");
  const [last, tried] = [desk.day === desk.last_day, rulings.some((ruling) => ruling !== "nothing")];
  const occasion = last ? (sandbox ? "closing" : "last_day") : desk.inquiry && "inquiry";
  const called = cases.find((one) => one.margin_call);
  const always = cases.every((one) => one.margin_call);
  return [
    (tried || last) && {
      face: tried ? face() : icon("pebble"),
      due: desk.day,
      words: [occasion && t(`notice.${occasion}`), ...inCourt(cases, tried)].filter(Boolean).join(" "),
      answer: tried ? "cool" : undefined,
    },
    desk.day <= desk.frozen_until && {
      face: face(),
      due: desk.day,
      words: t("refusal.frozen", { until: desk.frozen_until }),
    },
    desk.margin_called && { face: icon("pebble"), due: desk.day, words: t("refusal.margin_called") },
    called && {
      face: icon("pebble"),
      due: desk.day,
      words: t("notice.case", {
        given: always ? lower("notice.as_planned") : supposing(called),
        outcome: lower("notice.margin_call"),
      }),
    },
    !tried &&
      later > 0 &&
      looming !== "dismissed" && {
        face: face(),
        due: desk.last_day,
        words: t("notice.looming", { amount: later, verdict: sentenceWords({ sentence: looming, fine }) }),
        answer: "cool",
      },
  ];
}

/** @param {State} state @returns {Notice[]} */
function fromCreatures({ desk }) {
  return Object.entries(desk.creatures).flatMap(([to, { plea, loan, character, returns }]) => {
    const who = character.name;
    const pledge = (/** @type {string} */ good) => ({
      face: portrait(to, loan?.called ? "sad" : "worried"),
      words: t(loan?.called ? "notice.called" : "notice.pledge", {
        who,
        good,
        amount: loan?.pledged[good],
        price: loan?.call_prices[good],
      }),
    });
    const deepest = Object.keys(loan?.pledged ?? {}).sort(
      (a, b) => Number(loan?.pledged[b]) - Number(loan?.pledged[a]),
    );
    return [
      plea && {
        face: portrait(to, "wary"),
        due: plea.kind === "hush" ? plea.until : undefined,
        words: t(`notice.${plea.kind}`, {
          who,
          amount: plea.amount,
          heat: desk.customs.informing,
          when: plea.until === desk.day ? lower("notice.today") : lower("notice.by", { day: plea.until }),
        }),
        answer: `plea-${to}`,
      },
      ...(returns ? [] : deepest.slice(0, 1).map(pledge)),
    ];
  });
}

/** @param {State} state @returns {Notice[]} */
function fromTheMarket({ desk }) {
  return Object.entries(desk.goods).map(([good, { legend, have, short }]) => {
    const move = legend?.direction === "up" ? have && "sell" : legend && short && "cover";
    const ordered = desk.orders.some((lot) => lot.good === good);
    return legend && move && !ordered
      ? {
          face: icon(good),
          words: t(`notice.${move}`, { good, legend: worded(legend.title) }),
          answer: `${move}-${good}`,
        }
      : null;
  });
}

/** @param {State} state @returns {Notice[]} */
function fromTheTalk({ desk }) {
  return desk.stories.map((story) => ({
    face: icon(story.good),
    words: t(
      story.heeded ? (story.days_left > 0 ? "notice.story" : "notice.story_ends") : "notice.unheeded",
      {
        who: namesOf(desk, story.voices),
        claim: lower(`claim.${story.direction}`, { good: story.good }),
      },
    ),
  }));
}

/**
 * A notice of the foreseen card, if it is near, lands before the game ends, and has not been acted on.
 * @param {State} state
 * @returns {Notice}
 */
function fromTheCard({ desk, offers }) {
  const { foresight: card, day } = desk;
  if (!card || card.earliest - day > CARD_WARNING_DAYS) return null;
  if (card.latest === day || card.latest > desk.last_day) return null;
  const { good } = card;
  const { have, short } = desk.goods[good];
  const move =
    card.direction === "up" ? (short ? "cover" : !have && "buy") : have ? "sell" : !short && "short";
  const answer = `${move}-${good}`;
  if (!offers[answer] || desk.orders.some((lot) => lot.good === good)) return null;
  return { face: icon(good), words: t(`notice.card_${move}`, { good, when: landing(card, desk) }), answer };
}

/** @param {Table} table @returns {Notice[]} */
function fromTheStart({ desk, days }) {
  if (days.length) return [];
  const owed = desk.debt ? t("notice.debt", { amount: desk.debt, day: desk.last_day }) : t("notice.sandbox");
  const openings = desk.openings.map((event) => ({
    face: icon("pebble"),
    words: tell(desk, "opening", event),
  }));
  return [{ face: portrait("patron"), words: owed }, ...openings];
}

/** While Wick guides the player, only urgent notices are shown. @param {Table} table @param {boolean} guided */
export function notices(table, guided) {
  const { desk } = table;
  const { state } = table.session;
  const counsels = keysUnder("counsel");
  const all = desk.outcome
    ? []
    : [
        ...fromTheLaw(state),
        ...fromTheStart(table),
        ...fromTheMarket(state),
        fromTheCard(state),
        ...fromCreatures(state),
        ...fromTheTalk(state),
      ];
  const standing = all
    .flatMap((notice) => (notice && (notice.due || !guided) ? notice : []))
    .sort((a, b) => (a.due ?? Number.MAX_VALUE) - (b.due ?? Number.MAX_VALUE));
  if (!standing.length && !guided)
    standing.push({
      face: portrait("patron"),
      words: desk.outcome ? t("refusal.game_over") : t(`counsel.${counsels[desk.day % counsels.length]}`),
    });
  // What falls due tonight is never folded away.
  const room = Math.max(MOST_SHOWN, standing.filter(({ due }) => due === desk.day).length);
  const drawn = standing.map(({ face, words, due, answer = "" }, place) => {
    const [move, hindrance] = [state.offers[answer], state.hindrances[answer]];
    return h(
      "div",
      { class: `notice ${due ? "urgent" : ""} ${place < room ? "" : "folded"}` },
      face,
      h("p", {}, explained(words), hindrance && h("small", {}, t(hindrance.key, hindrance.facts))),
      move && button(`answer-${place}`, t(`verb.${move.move}`), () => table.slips.open(move)),
    );
  });
  const section = table.parts.notices.classList;
  const label = () =>
    t(section.contains("unfolded") ? "notice.fewer" : "notice.more", { n: standing.length - room });
  const toggle = () => {
    section.toggle("unfolded");
    fill(more, label());
  };
  const more = button("more-notices", label(), toggle, { class: "link" });
  return [drawn, standing.length > room && more];
}
