// A guess at the claim in typed words, so that the claim picked on the page follows what the player writes.

import { lower } from "../lib/words.js";

/**
 * The good and the direction that `words` name, in English or in the player's language.
 * Of several goods, the one already `picked` wins, and otherwise the first.
 * @param {Desk} desk
 * @param {string} words
 * @param {string | null} [picked]
 */
export function gist(desk, words, picked) {
  const said = words.toLowerCase().split(/\P{L}+/u);
  const goods = said.flatMap((word) =>
    Object.keys(desk.goods).filter((good) =>
      [good, lower(`good.${good}`), lower(`one.${good}`)].includes(word),
    ),
  );
  const ways = new Set(
    /** @type {Direction[]} */ (["up", "down"]).flatMap((way, at, both) => {
      const cue = new RegExp(
        `( (?:${lower("cues.not")})(?: \\p{L}+)?)? (?:${lower(`cues.${way}`)})(?= )`,
        "gu",
      );
      return [...` ${said.join(" ")} `.matchAll(cue)].map(([, denied]) => (denied ? both[1 - at] : way));
    }),
  );
  return {
    good: goods.find((good) => good === picked) ?? goods.at(0),
    claim: ways.size === 1 ? [...ways][0] : undefined,
  };
}

/**
 * Returns a function to call after each keystroke. When the words name another good or direction than
 * before, it clicks that claim's chip, so a chip that the player picks afterwards is left alone.
 * @param {Desk} desk
 * @param {HTMLInputElement} box
 * @param {() => Move} picked
 */
export function claimFollower(desk, box, picked) {
  let before = gist(desk, box.value, picked().good);
  return () => {
    const { good, claim } = picked();
    const [was, now] = [before, gist(desk, box.value, good)];
    before = now;
    const newGood = now.good !== was.good && now.good;
    const newWay = now.good && (now.claim !== was.claim || !was.good) && now.claim;
    if (!newGood && !newWay) return;
    const chip = `[data-key="claim-${newGood || good}-${newWay || claim}"]`;
    box
      .closest("dialog, .slip")
      ?.querySelector(/** @type {"input"} */ (chip))
      ?.click();
  };
}
