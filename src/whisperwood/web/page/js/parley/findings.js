// What the player has found out about a creature, from its answers alone.

import { translated } from "../game/wording.js";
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

/** How the player's tips to a creature have turned out, if any has yet. @param {Neighbour} creature */
export function recordWords({ record: [right, wrong] }) {
  return right + wrong > 0 && ` ${t("dossier.record", { right, wrong })}`;
}

/** What a creature has said that it saw, and its last answers. @param {Jotting[]} jottings */
export function recalled(jottings) {
  const row = (/** @type {Jotting} */ { kind, day, words, translations }) => {
    const said = translated(words, translations);
    return h(
      "p",
      {},
      h("b", {}, t(`dossier.${kind}`, { day })),
      " ",
      h("q", { lang: said.lang }, said.words),
    );
  };
  return jottings.length > 0 && h("div", { class: "jottings" }, jottings.map(row));
}
