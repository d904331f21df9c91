// A pact between two creatures, or between one and the Patron.

import { portrait } from "../art/drawings.js";
import { goodToken } from "../art/tokens.js";
import { choice, choices } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";
import { addressee } from "./fields.js";

/** @type {import("./slip.js").FormMaker} */
export function ally(table, wish, changed) {
  const { creatures } = table.desk;
  const { pact_days, cut, silence_days } = table.session.state.numbers;
  const to = wish.to ?? "";
  const move = { partner: "patron", ...wish };
  const harvests = (/** @type {string} */ who) =>
    who in creatures ? [creatures[who].character.main, creatures[who].character.side] : [];
  const partner = (/** @type {string} */ who) => {
    const shared = harvests(who).filter((good) => harvests(to).includes(good));
    const label = [
      portrait(who),
      creatures[who]?.character.name ?? t("common.you"),
      h(
        "small",
        {},
        shared.length > 0 && [lower("term.cartel.name"), " ", shared.map((good) => goodToken(good))],
      ),
    ];
    return choice("partner", who, who === move.partner, label, () => {
      move.partner = who;
      changed();
    });
  };
  const others = Object.keys(creatures).filter((who) => who !== to);
  return {
    title: t("stall.ally", { who: creatures[to].character.name }),
    picker: addressee(table, move),
    fields: choices(t("ally.partner"), "even tall", ["patron", ...others].map(partner)),
    move,
    about: (seen) => {
      const kind = move.partner === "patron" ? "own" : Object.keys(seen.floors).length ? "cartel" : "plain";
      const about = t(`ally.about_${kind}`, { days: pact_days, cut: Math.round(cut * 100) });
      return kind === "own" && silence_days ? `${about} ${t("ally.silence")}` : about;
    },
  };
}
