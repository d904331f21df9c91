// Fields that several slips share.

import { portrait } from "../art/drawings.js";
import { claimToken } from "../art/tokens.js";
import { claimFollower } from "../game/gist.js";
import { sameClaim } from "../game/history.js";
import { moodOf } from "../game/moods.js";
import { stockWords } from "../game/wording.js";
import { choice, choices } from "../lib/controls.js";
import { fill, h, unseen } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @param {Scene} scene @param {string} group @param {string} chosen @param {(who: string) => unknown} choose */
export function creaturePicker(scene, group, chosen, choose) {
  const face = (/** @type {[string, Neighbour]} */ [who, { character }]) =>
    choice(group, who, who === chosen, [portrait(who, moodOf(scene, who)), unseen(character.name)], () =>
      choose(who),
    );
  return choices(t("slip.creature"), "faces", Object.entries(scene.desk.creatures).map(face));
}

/**
 * A picker that reopens the slip for another creature, with the `kept` fields unchanged.
 * @param {Table} table
 * @param {Move} move
 * @param {(keyof Move)[]} [kept]
 */
export function addressee(table, move, kept = []) {
  const carried = () => Object.fromEntries(kept.map((field) => [field, move[field]]));
  return creaturePicker(table, "to", move.to ?? "", (to) =>
    table.slips.open({ ...carried(), move: move.move, to }, { keepFocus: true }),
  );
}

/**
 * The default claim: the foreseen card's, or if there is none, a rise in the good that the ledger shows.
 * @param {Table} table
 */
export function usualClaim({ desk, bookmark }) {
  return { good: desk.foresight?.good ?? bookmark.good, claim: desk.foresight?.direction ?? "up" };
}

/**
 * All ten claims, with the true one starred.
 * @param {Desk} desk
 * @param {Move} move
 * @param {(claim: Claim) => void} choose
 */
export function claimChoices(desk, move, choose) {
  const chip = (/** @type {Claim} */ claim) => {
    const chosen = move.good === claim.good && move.claim === claim.direction;
    const star = sameClaim(claim, desk.foresight) && h("span", { class: "star" }, unseen(t("outlook.true")));
    return choice("claim", `${claim.good}-${claim.direction}`, chosen, [claimToken(claim), star], () =>
      choose(claim),
    );
  };
  const row = (/** @type {Direction} */ direction) => [
    h("small", { "aria-hidden": true }, t(`slip.will_${direction}`)),
    Object.keys(desk.goods).map((good) => chip(/** @type {Claim} */ ({ good, direction }))),
  ];
  return h("div", { class: "claims" }, row("up"), row("down"));
}

/** The player's own words, and how they will be heard. @param {Table} table @param {Move} move @param {() => void} changed */
export function wordsBox(table, move, changed) {
  const { numbers, stock_words } = table.session.state;
  const hint = h("small", { id: "words-hint" });
  const box = h("input", {
    type: "text",
    "data-key": "words",
    "aria-label": t("slip.words"),
    "aria-describedby": hint.id,
    autocomplete: "off",
    maxlength: numbers.whisper_limit,
    value: move.words,
    oninput: () => {
      move.words = box.value;
      // The claim follows the words, so that the ledger does not judge a whisper about another good.
      follow();
      changed();
    },
  });
  const follow = claimFollower(table.desk, box, () => move);
  const element = h("div", { class: "words" }, box, hint);
  const update = () => {
    element.hidden = !move.claim;
    if (!move.claim) return;
    move.words = box.value;
    const stock = stock_words[`${move.good} ${move.claim}`];
    box.placeholder = stockWords({ good: move.good, direction: move.claim }, stock);
    fill(hint, t(`slip.reads_${table.session.reads(move.move === "whisper" ? move.to : "")}`));
  };
  update();
  return { element, update };
}
