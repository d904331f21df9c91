// What the player may say without typing: a few questions, and three pitches for the chosen claim.

import { portrait } from "../art/drawings.js";
import { nameOf, translated } from "../game/wording.js";
import { asRefusal } from "../lib/api.js";
import { choice, choices, single } from "../lib/controls.js";
import { button, fill, h, unseen } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { claimChoices, growersOf } from "../slips/fields.js";

/** @param {Desk} desk @param {string} to @param {Partial<Move>} about @param {(about: Partial<Move>) => void} choose */
export function subjects(desk, to, about, choose) {
  const slur = (/** @type {[string, Neighbour]} */ [against, { character, returns }]) =>
    against !== to &&
    !returns &&
    choice(
      "claim",
      against,
      against === about.against,
      [portrait(against, "angry"), unseen(t("parley.slur_on", { who: character.name }))],
      () => choose({ against }),
    );
  const claims = claimChoices(desk, { ...about, move: "parley" }, ({ good, direction }) =>
    choose({ good, claim: direction }),
  );
  claims.append(
    h("small", { "aria-hidden": true }, t("parley.slur")),
    ...Object.entries(desk.creatures).flatMap((them) => slur(them) || []),
  );
  return choices(t("slip.claim"), "stacked", claims);
}

/**
 * If `wish` is a question that Wick advises, that question is lit.
 * @param {Session} session
 * @param {Move} wish
 * @param {HTMLElement} chips
 * @param {(move: Move) => void} choose
 */
export function suggestions(session, wish, chips, choose) {
  const to = wish.to ?? "";
  const asks = h("div", { class: "asks", role: "group", "aria-label": t("parley.questions") });
  const everything = h("div", {
    id: "all-questions",
    class: "all-questions paper",
    popover: "auto",
    role: "group",
    "aria-label": t("parley.everything"),
  });
  const pitches = h("div", { class: "pitches", role: "group", "aria-label": t("parley.suggested") });
  const growers = h("small", { class: "growers" });
  const tips = h("div", { class: "pitching" }, h("div", {}, chips, growers), pitches);
  const noTips = h("p", { class: "no-tips", hidden: true });
  const close = button("close-questions", "×", () => everything.togglePopover(false), {
    class: "close",
    "aria-label": t("common.close"),
  });
  let asked = 0;

  const offer = (/** @type {string} */ kind) => (/** @type {Suggestion} */ it, /** @type {number} */ at) =>
    button(
      `${kind}-${at}`,
      [
        it.move.appeal && [h("b", {}, t(`appeal.${it.move.appeal}`)), " "],
        translated(it.move.words, it.translations).words,
      ],
      single(() => {
        everything.togglePopover(false);
        choose(it.move);
      }),
      { class: kind === "ask" && it.move.words === wish.words && "lit" },
    );
  const heading = (/** @type {[string, Suggestion[]]} */ [name, some]) => [
    h("h3", {}, t(`heading.${name}`)),
    h("div", {}, some.map(offer(name))),
  ];

  /** Returns the server's advice, or null if a later call has overtaken this one. @param {Partial<Move>} about */
  async function refresh(about) {
    const mine = ++asked;
    fill(
      growers,
      about.good && t("slip.growers", { good: about.good, who: growersOf(session.desk, about.good) }),
    );
    const [questions, advice] = await Promise.all([
      session.call("GET /games/{game}/advice/questions", { to }).catch(asRefusal),
      session
        .call("GET /games/{game}/advice/pitches", { to, .../** @type {Facts} */ (about) })
        .catch(asRefusal),
    ]);
    if (mine !== asked) return null;
    if ("refusal" in questions) return { ended: questions.refusal, noTip: null };
    const more = h("button", { type: "button", "data-key": "more-questions", popovertarget: everything.id });
    more.append(t("parley.more"));
    fill(asks, questions.apt.map(offer("ask")), more);
    fill(everything, close, Object.entries(questions.headings).map(heading));
    const noTip = "refusal" in advice ? advice.refusal : null;
    const why = noTip && t(noTip.key, noTip.facts);
    // If only this slur is refused, the player can still choose another claim.
    tips.hidden = !session.desk.creatures[to].may_pitch;
    noTips.hidden = !tips.hidden;
    fill(noTips, t("parley.no_tips", { who: nameOf(session.desk, to) }), " ", why);
    fill(pitches, "refusal" in advice ? h("p", {}, why) : advice.map(offer("pitch")));
    return { ended: null, noTip };
  }
  return { elements: [asks, everything, tips, noTips], refresh };
}
