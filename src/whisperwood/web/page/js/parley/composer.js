// What to say next: three ready pitches, or the player's own words.

import { portrait } from "../art/drawings.js";
import { claimFollower, gist } from "../game/gist.js";
import { nameOf, namesOf, translated } from "../game/wording.js";
import { asRefusal } from "../lib/api.js";
import { choice, choices, single } from "../lib/controls.js";
import { button, fill, focusFirst, h, hasKeyboard, unseen } from "../lib/dom.js";
import { keysUnder, lower, t } from "../lib/words.js";
import { claimChoices, usualClaim } from "../slips/fields.js";

/**
 * A draft is what the player has prepared but not yet said. The server keeps what has been said.
 * `picked` is whether the player has chosen the claim, which otherwise only steers the suggestions.
 * @typedef {{about: Partial<Move>, picked: boolean, appeal: string, words: string}} Draft
 */

/** @param {Desk} desk @param {string} to @param {Partial<Move>} about @param {(about: Partial<Move>) => void} choose */
function subjects(desk, to, about, choose) {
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
 * A new draft starts on the claim in `wish`, or else on the last one that the creature heard today.
 * @param {Table} table
 * @param {Move} wish
 * @returns {Draft}
 */
function blankDraft(table, wish) {
  const heard = table.desk.creatures[wish.to ?? ""].parley.findLast(({ response }) => response.heard)
    ?.response.heard;
  const last = heard && ("against" in heard ? heard : { good: heard.good, claim: heard.direction });
  const about = wish.claim ? { good: wish.good, claim: wish.claim } : last || usualClaim(table);
  return { about, picked: Boolean(last) && !wish.claim, appeal: "reason", words: "" };
}

/** @param {Table} table @param {Move} wish @param {(move: Move) => Promise<boolean>} say */
export function composer(table, wish, say) {
  const { session } = table;
  const to = wish.to ?? "";
  /** @type {Draft} */
  const draft = session.draft(`parley-${to}`) ?? blankDraft(table, wish);
  if (draft.about.against === to) Object.assign(draft, { about: usualClaim(table), picked: false });
  let asked = 0;

  /** Whether the claim is sent with the words. Only a scripted creature needs it, and not for small talk. */
  const labelled = () =>
    session.reads(to) === "nothing" && (draft.picked || Boolean(gist(table.desk, draft.words).good));
  const changed = () => {
    draft.words = box.value;
    session.keepDraft(`parley-${to}`, draft.words ? draft : null);
    const { good, claim, against } = draft.about;
    const subject = against
      ? lower("parley.slur_on", { who: nameOf(table.desk, against) })
      : lower(`claim.${claim}`, { good });
    appeals.hidden = session.reads(to) !== "nothing";
    fill(hint, t(labelled() ? "parley.takes" : `parley.reads_${session.reads(to)}`, { subject }));
  };
  /** Move the focus to where a stray space or Enter presses nothing. */
  const rest = () => focusFirst(hasKeyboard() ? "words" : "turns", "turns");

  const pitches = h("div", { class: "pitches", role: "group", "aria-label": t("parley.suggested") });
  const hint = h("small", { id: "parley-hint" });
  /** @type {HTMLInputElement} */
  const box = h("input", {
    type: "text",
    "data-key": "words",
    "aria-label": t("slip.words"),
    "aria-describedby": hint.id,
    placeholder: t("parley.own_words"),
    autocomplete: "off",
    maxlength: session.state.numbers.whisper_limit,
    value: draft.words,
    oninput: () => {
      const { against } = draft.about;
      // A slur may well name a good: "She waters her honey", or "Fenn calls your firewood worthless".
      const named = against && box.value.toLowerCase().includes(nameOf(table.desk, against).toLowerCase());
      if (!against || (!named && gist(table.desk, box.value).claim)) follow();
      changed();
    },
  });
  const follow = claimFollower(table.desk, box, () => ({
    move: "parley",
    ...usualClaim(table),
    ...draft.about,
  }));
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const { words, about, appeal } = draft;
    if (!words.trim()) return;
    const move = { move: "parley", to, words, ...(labelled() && { ...about, appeal }) };
    draft.picked ||= labelled();
    // The box is emptied at once, so that the player can write on while the answer comes.
    box.value = "";
    follow();
    changed();
    rest();
    // If the words got no answer, they are put back in the box.
    if (!(await say(move)) || session.state.parleys.at(-1)?.failure) box.value ||= words;
    changed();
  };
  const appeals = choices(
    t("parley.appeal"),
    "appeals",
    keysUnder("appeal").map((appeal) =>
      choice("appeal", appeal, appeal === draft.appeal, lower(`appeal.${appeal}`), () => {
        draft.appeal = appeal;
        changed();
      }),
    ),
  );
  const chips = subjects(table.desk, to, draft.about, (about) => {
    draft.about = about;
    refresh();
  });
  // Clicking the selected chip counts as picking it. Clicks that `gist.js` makes are not `isTrusted`.
  chips.addEventListener("click", (event) => {
    draft.picked ||= event.isTrusted && event.target instanceof HTMLInputElement;
    changed();
  });
  const element = h(
    "div",
    { class: "composer" },
    chips,
    pitches,
    h(
      "form",
      { onsubmit: submit },
      h("div", { class: "typed" }, box, h("button", { class: "gold", "data-key": "say" }, t("parley.say"))),
      appeals,
      hint,
    ),
  );
  const status = h("p", { class: "turns", tabindex: -1, "data-key": "turns" });

  const pitch = (/** @type {Suggestion} */ { move, translations }, /** @type {number} */ at) =>
    button(
      `pitch-${at}`,
      [h("b", {}, t(`appeal.${move.appeal}`)), " ", translated(move.words, translations).words],
      single(() => {
        draft.picked = true;
        rest();
        say(move);
      }),
    );

  async function refresh() {
    const mine = ++asked;
    changed();
    element.setAttribute("aria-busy", String(Boolean(session.state.pulse.answering)));
    if (session.state.pulse.answering) return;
    const advice = await session
      .call("GET /games/{game}/advice/pitches", { to, .../** @type {Facts} */ (draft.about) })
      .catch(asRefusal);
    if (mine !== asked) return;
    if ("refusal" in advice) {
      const focused = element.contains(document.activeElement);
      // The player can go on if the refusal is only of this slur, or the server is only out of reach.
      const ofTheSlur = draft.about.against && /slur|banished/.test(advice.refusal.key);
      element.hidden = !ofTheSlur && advice.refusal.key !== "slip.offline";
      fill(pitches);
      fill(status, t(advice.refusal.key, advice.refusal.facts));
      if (focused) rest();
      return;
    }
    const { parley: turns, thinks_ill_of, heard, conviction } = session.desk.creatures[to];
    const left = t("parley.left", { n: session.state.numbers.turns - turns.length });
    element.hidden = false;
    fill(pitches, advice.map(pitch));
    fill(status, left, " ", !turns.some(({ response }) => response.heard) && t("parley.cost"));
    if (heard && conviction) {
      const claim = lower(`claim.${heard.direction}`, { good: heard.good });
      status.append(" ", t("parley.one_story", { who: nameOf(session.desk, to), claim }));
    }
    if (thinks_ill_of.length)
      status.append(" ", t("parley.no_news", { who: namesOf(session.desk, thinks_ill_of) }));
  }
  return { element, status, refresh, rest };
}
