// What to say next: a suggestion, or the player's own words. Nothing binds until its reading has been shown.

import { claimFollower, gist } from "../game/gist.js";
import { nameOf } from "../game/wording.js";
import { choice, choices, wordsInput } from "../lib/controls.js";
import { fill, focusFirst, h, hasKeyboard, touchUp } from "../lib/dom.js";
import { keysUnder, lower, t } from "../lib/words.js";
import { pickClaim, usualClaim } from "../slips/fields.js";
import { asMeant, causeOf, claimWords, hears, meant } from "./hearing.js";
import { actIn } from "./labels.js";
import { Reader } from "./reader.js";
import { subjects, suggestions } from "./suggestions.js";

/**
 * A draft is what the player has prepared but not yet said. The server keeps what has been said.
 * `picked` is whether the player has chosen the claim, which otherwise only steers the suggestions.
 * With `insists`, it was chosen for these very words, so they are a tip even if they look like a question.
 * @typedef {{about: Partial<Move>, picked: boolean, insists?: boolean, appeal: string, words: string}} Draft
 */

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

/** @param {Session} session @param {string} to */
function tipsGiven({ desk }, to) {
  return desk.creatures[to].parley.filter(({ response }) => response.heard).length;
}

/** How much more may be said, and at what cost. @param {Session} session @param {string} to */
function allowance(session, to) {
  const { desk, state } = session;
  const { parley, may_pitch, heard, conviction } = desk.creatures[to];
  const [things, given] = [desk.customs.patience - parley.length, tipsGiven(session, to)];
  const tips = may_pitch ? Math.min(things, state.numbers.turns - given) : 0;
  return [
    tips && things > tips ? t("parley.left_with_tips", { things, n: tips }) : t("parley.left", { n: things }),
    tips && !given && t("parley.cost"),
    tips &&
      heard &&
      conviction &&
      t("parley.one_story", { who: nameOf(desk, to), claim: claimWords(desk, heard) }),
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Table} table @param {Move} wish @param {(move: Move) => Promise<boolean>} say */
export function composer(table, wish, say) {
  const { session } = table;
  const to = wish.to ?? "";
  const who = nameOf(table.desk, to);
  /** @type {Draft} */
  const draft = session.draft(`parley-${to}`) ?? blankDraft(table, wish);
  if (draft.about.against === to) Object.assign(draft, { about: usualClaim(table), picked: false });
  /** A suggestion that has been chosen, and not yet said. @type {Move | null} */
  let offered = null;
  /** Whether the player asked to say the words before their reading had come. */
  let heldBack = false;
  let waiting = false;
  /** @type {{key: string, facts?: Facts} | null} */
  let noTip = null;

  const scripted = () => session.reads(to) === "nothing";
  /** Only a scripted creature needs labels. */
  const labels = () => {
    const act = !draft.insists && actIn(table.desk, to, draft.words);
    if (act && !(act.act === "for" && draft.about.against)) return act;
    return (draft.picked || gist(table.desk, draft.words).good) && { ...draft.about, appeal: draft.appeal };
  };
  /** @returns {Move | null} */
  const typed = () =>
    draft.words.trim() ? { move: "parley", to, words: draft.words, ...(scripted() && labels()) } : null;

  /** How the next words are taken, if that is known yet. `refusal` is why they cannot be said. */
  const taken = () => {
    const [move, { result }] = [offered ?? typed(), reader];
    if (move && scripted()) return { ...meant(move), failure: "", refusal: meant(move).heard && noTip };
    if (!result) return null;
    if ("refusal" in result) return { reading: null, heard: null, failure: "", refusal: result.refusal };
    return { ...result.hearers[0], refusal: result.objection };
  };
  const hintWords = () => {
    if (reader.busy) return t("hearing.waiting", { who });
    const { reading, heard, failure, refusal } = taken() ?? {};
    if (failure)
      return [h("b", {}, t("hearing.failed", { who, cause: causeOf(failure) })), " ", t("hearing.retry")];
    const notes = refusal
      ? [t(refusal.key, refusal.facts)]
      : [
          heard && !tipsGiven(session, to) && t("hearing.scheme"),
          heldBack && t(offered ? "hearing.misread" : "hearing.confirm"),
          (!reading || scripted()) && t(`parley.reads_${session.reads(to)}`),
        ];
    return [
      reading && h("b", {}, hears(session.desk, to, reading, heard ?? null), " "),
      h("span", { class: refusal && "down" }, notes.filter(Boolean).join(" ")),
    ];
  };
  const changed = () => {
    draft.words = box.value;
    draft.insists &&= Boolean(draft.words);
    session.keepDraft(`parley-${to}`, draft.words ? draft : null);
    reader.want(scripted() ? null : (offered ?? typed()));
    appeals.hidden = !typed()?.appeal;
    hint.setAttribute("aria-busy", String(reader.busy));
    touchUp(hint, hintWords());
  };
  const reader = new Reader(session, () => {
    const heard = taken()?.heard;
    if (heard && !offered) pickClaim(chips, heard);
    changed();
  });
  /** Move the focus to where a stray space or Enter presses nothing. */
  const rest = () => focusFirst(hasKeyboard() ? "words" : "turns", "turns");

  /**
   * Whether the words may go now. If their reading has not been shown, this waits for it. They then go only
   * if it is `harmless`, and otherwise the player has to see it first, and ask again.
   * @param {(reading: Reading, binds: boolean) => boolean} harmless
   */
  const cleared = async (harmless) => {
    changed();
    const shown = scripted() || reader.understood;
    if (!shown) {
      waiting = true;
      const settled = reader.settle();
      changed();
      const same = await settled;
      waiting = false;
      if (!same || !element.isConnected) return false;
    }
    const { reading, heard, refusal } = taken() ?? {};
    const usable = reading && !refusal && !session.state.pulse.answering;
    const goes = Boolean(usable && (shown || harmless(reading, Boolean(heard) || reading.act === "for")));
    heldBack = Boolean(usable) && !goes;
    changed();
    return goes;
  };
  const suggest = async (/** @type {Move} */ move) => {
    if (waiting || session.state.pulse.answering) return;
    offered = move;
    rest();
    if (!(await cleared((reading) => asMeant(move, reading)))) return;
    offered = null;
    draft.picked ||= Boolean(move.appeal);
    changed();
    say(move);
  };
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (waiting) return;
    offered = null;
    const move = typed();
    if (!move) return changed();
    if (!(await cleared((_, binds) => !binds))) return;
    draft.picked ||= Boolean(move.appeal);
    // The box is emptied at once, so that the player can write on while the answer comes.
    box.value = "";
    follow();
    changed();
    rest();
    // If the words got no answer, they are put back in the box.
    if (!(await say(move)) || session.state.parleys.at(-1)?.failure) box.value ||= move.words ?? "";
    changed();
  };

  const hint = h("small", { id: "parley-hint", class: "hearing", role: "status" });
  /** @type {HTMLInputElement} */
  const box = wordsInput(hint, {
    placeholder: t("parley.own_words"),
    maxlength: session.state.numbers.whisper_limit,
    value: draft.words,
    oninput: () => {
      [offered, heldBack] = [null, false];
      const { against } = draft.about;
      // A slur may well name a good: "She waters her honey", or "Fenn calls your firewood worthless".
      const named = against && box.value.toLowerCase().includes(nameOf(table.desk, against).toLowerCase());
      if (scripted() && (!against || (!named && gist(table.desk, box.value).claim))) follow();
      changed();
    },
  });
  const follow = claimFollower(table.desk, box, () => ({
    move: "parley",
    ...usualClaim(table),
    ...draft.about,
  }));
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
    [offered, noTip] = [null, null];
    refresh();
  });
  // Clicking the selected chip counts as picking it. Clicks that the page makes are not `isTrusted`.
  chips.addEventListener("click", (event) => {
    if (event.isTrusted && event.target instanceof HTMLInputElement)
      Object.assign(draft, { picked: true, insists: true });
    changed();
  });
  const suggested = suggestions(session, wish, chips, suggest);
  const element = h(
    "div",
    { class: "composer" },
    suggested.elements,
    h(
      "form",
      { onsubmit: submit },
      h("div", { class: "typed" }, box, h("button", { class: "gold", "data-key": "say" }, t("parley.say"))),
      appeals,
      hint,
    ),
  );
  const status = h("p", { class: "turns", tabindex: -1, "data-key": "turns" });

  async function refresh() {
    changed();
    element.setAttribute("aria-busy", String(Boolean(session.state.pulse.answering)));
    if (session.state.pulse.answering) return;
    const advice = await suggested.refresh(draft.about);
    if (!advice) return;
    const { ended } = advice;
    const focused = element.contains(document.activeElement);
    noTip = advice.noTip;
    element.hidden = Boolean(ended && ended.key !== "slip.offline");
    fill(status, ended ? t(ended.key, ended.facts) : allowance(session, to));
    if (focused && !document.activeElement?.checkVisibility()) rest();
    changed();
  }
  return { element, status, refresh, changed, rest };
}
