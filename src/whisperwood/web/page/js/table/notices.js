// What needs the Patron's eye this morning, the most pressing first, each with the move that answers it.

import { icon, portrait } from "../art/drawings.js";
import { verdictAt } from "../game/law.js";
import { landing, namesOf, tell } from "../game/wording.js";
import { button, h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { keysUnder, lower, t, worded } from "../lib/words.js";

const MOST_SHOWN = 3;
const CARD_WARNING_DAYS = 2;

/** @typedef {{face: Element, words: string, urgent?: boolean, answer?: Move} | false | null | undefined} Notice */

/** @param {Desk} desk @returns {Notice[]} */
function fromTheLaw(desk) {
  const face = () => portrait("magistrate", "angry");
  const answer = { move: "bribe", to: "magistrate" };
  return [
    desk.inquiry && {
      face: face(),
      urgent: true,
      words: t("notice.inquiry", {
        amount: desk.heat,
        verdict: lower(`verdict.${verdictAt(desk, desk.heat)}`),
      }),
      answer,
    },
    desk.day <= desk.frozen_until && {
      face: face(),
      urgent: true,
      words: t("refusal.frozen", { until: desk.frozen_until }),
    },
    desk.margin_called && { face: icon("pebble"), urgent: true, words: t("refusal.margin_called") },
    desk.day === desk.last_day && { face: icon("pebble"), urgent: true, words: t("notice.last_day") },
  ];
}

/** @param {Desk} desk @returns {Notice[]} */
function fromCreatures(desk) {
  return Object.entries(desk.creatures).flatMap(([to, { plea, loan, character, returns }]) => {
    const who = character.name;
    const answer = plea?.kind === "hush" ? { move: "bribe", to, purpose: "hush" } : { move: "lend", to };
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
        urgent: plea.kind === "hush",
        words: t(`notice.${plea.kind}`, { who, amount: plea.amount, day: plea.until }),
        answer,
      },
      ...(returns ? [] : deepest.slice(0, 1).map(pledge)),
    ];
  });
}

/** @param {Desk} desk @returns {Notice[]} */
function fromTheMarket(desk) {
  const ripe = Object.entries(desk.goods).map(([good, { legend, have, short }]) => {
    const move = legend?.direction === "up" ? have && "sell" : legend && short && "cover";
    const ordered = desk.orders.some((lot) => lot.good === good);
    return legend && move && !ordered
      ? {
          face: icon(good),
          words: t(`notice.${move}`, { good, legend: worded(legend.title) }),
          answer: { move, good },
        }
      : null;
  });
  const talk = desk.stories.slice(0, 1).map((story) => ({
    face: icon(story.good),
    words: t(story.days_left > 0 ? "notice.story" : "notice.story_ends", {
      who: namesOf(desk, story.voices),
      claim: lower(`claim.${story.direction}`, { good: story.good }),
    }),
  }));
  return [...ripe, ...talk];
}

/** The card, once it is near and the Patron has done nothing about it. @param {Desk} desk @returns {Notice} */
function fromTheCard({ foresight: card, day, goods, orders }) {
  if (!card || card.earliest - day > CARD_WARNING_DAYS || card.latest === day) return null;
  const { good } = card;
  const [move, placed] = card.direction === "up" ? ["buy", goods[good].have] : ["short", goods[good].short];
  if (placed || orders.some((lot) => lot.good === good)) return null;
  return {
    face: icon(good),
    words: t(`notice.${move}`, { good, when: landing(card, day) }),
    answer: { move, good },
  };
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

/** @param {Table} table */
export function notices(table) {
  const { desk } = table;
  const counsels = keysUnder("counsel");
  const all = desk.outcome
    ? []
    : [
        ...fromTheLaw(desk),
        ...fromCreatures(desk),
        ...fromTheStart(table),
        ...fromTheMarket(desk),
        fromTheCard(desk),
      ];
  const standing = all
    .flatMap((notice) => notice || [])
    .sort((a, b) => Number(b.urgent ?? 0) - Number(a.urgent ?? 0));
  if (!standing.length)
    standing.push({
      face: portrait("patron"),
      words: desk.outcome ? t("refusal.game_over") : t(`counsel.${counsels[desk.day % counsels.length]}`),
    });
  return standing
    .slice(0, MOST_SHOWN)
    .map(({ face, words, urgent, answer }, place) =>
      h(
        "div",
        { class: `notice ${urgent ? "urgent" : ""}` },
        face,
        h("p", {}, explained(words)),
        answer && button(`answer-${place}`, t(`verb.${answer.move}`), () => table.slips.open(answer)),
      ),
    );
}
