// What the player has found out about a creature, from its answers alone.

import { h } from "../lib/dom.js";
import { keysUnder, listed, lower, t } from "../lib/words.js";

/** @param {Neighbour} creature */
export function findings({ shown }) {
  const row = (/** @type {string} */ taste) => {
    const appeals = keysUnder("appeal").filter((appeal) => shown[appeal] === taste);
    const names = listed(appeals.map((appeal) => lower(`appeal.${appeal}`)));
    return (
      (names || taste !== "plain") &&
      h(
        "div",
        { class: taste },
        h("dt", {}, t(`found.${taste}`)),
        h("dd", {}, names || lower("found.unknown")),
      )
    );
  };
  return h("dl", { class: "findings" }, ["love", "hate", "plain"].map(row));
}
