// Fields that several slips share.

import { portrait } from "../art/drawings.js";
import { claimToken } from "../art/tokens.js";
import { sameClaim } from "../game/history.js";
import { moodOf } from "../game/moods.js";
import { choice, choices } from "../lib/controls.js";
import { h, unseen } from "../lib/dom.js";
import { listed, lower, t } from "../lib/words.js";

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

/** Choose a claim's chip as if it had been clicked. @param {Element | null} within @param {Claim | Slur} heard */
export function pickClaim(within, heard) {
  const value = "against" in heard ? heard.against : `${heard.good}-${heard.direction}`;
  within?.querySelector(/** @type {"input"} */ (`[data-key="claim-${value}"]:not(:checked)`))?.click();
}

/** Who grows a good, and so may have seen that a story about it is false. @param {Desk} desk @param {string} good */
export function growersOf(desk, good) {
  const growers = Object.values(desk.creatures).filter(
    ({ character: { main, side }, returns }) => !returns && (main === good || side === good),
  );
  return listed(
    growers.map(({ character: { name }, hushed }) => (hushed ? lower("slip.hushed", { who: name }) : name)),
  );
}
