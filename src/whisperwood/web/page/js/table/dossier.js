// All that the Patron knows of one creature: each feeling with its reasons, and the point at which it refuses.

import { portrait } from "../art/drawings.js";
import { goodToken } from "../art/tokens.js";
import { lotsOf } from "../game/history.js";
import { moodOf } from "../game/moods.js";
import { nameOf } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { capital, lower, signed, t } from "../lib/words.js";
import { findings, recalled, recordWords } from "../parley/findings.js";
import { creaturePicker } from "../slips/fields.js";

const BOUND = 100;

/** @param {Neighbour} creature @param {string} toward */
function whys(creature, toward) {
  const notes = creature.notes.filter((note) => note.toward === toward).reverse();
  return notes.map((note) => `${lower(`reason.${note.reason}`)} (${signed(note.change)})`).join(", ");
}

/** @param {Neighbour} creature @param {By<number>} numbers */
function towardYou(creature, numbers) {
  const at = (/** @type {number} */ points) => (points + BOUND) / (2 * BOUND);
  const [points, record] = [creature.feelings.patron, recordWords(creature)];
  return [
    h(
      "p",
      {},
      h(
        "b",
        {},
        t("dossier.toward_you", { regard: lower(`regard.${creature.regard}`), points: signed(points) }),
      ),
      " ",
      capital(whys(creature, "patron")) || (!record && t("dossier.no_reason")),
      record && h("span", { class: "record" }, record),
    ),
    h(
      "div",
      {
        class: "feeling",
        "--at": at(points),
        "--hostile": at(numbers.hostile),
        "--wary": at(numbers.wary),
        "aria-hidden": true,
      },
      h("i"),
    ),
    h("small", {}, t("dossier.thresholds", { hostile: numbers.hostile, wary: numbers.wary })),
  ];
}

/** @param {Debt} loan */
function owing(loan) {
  const pledges = Object.keys(loan.pledged).map((good) =>
    t("dossier.pledge", { good, amount: loan.pledged[good], price: loan.call_prices[good] }),
  );
  return h(
    "p",
    {},
    explained([t("dossier.loan", { owed: loan.owed, due: loan.due, rate: loan.rate }), ...pledges].join(" ")),
  );
}

/** @param {Table} table @param {string} who */
export function dossier(table, who) {
  const creature = table.desk.creatures[who];
  const { name, temperament } = creature.character;
  const others = Object.keys(creature.feelings).filter(
    (other) => other !== "patron" && (creature.feelings[other] || whys(creature, other)),
  );
  const feeling = (/** @type {string} */ other) =>
    h(
      "li",
      {},
      portrait(other),
      h(
        "span",
        {},
        h("b", {}, `${nameOf(table.desk, other)} ${signed(creature.feelings[other])} `),
        whys(creature, other),
      ),
    );
  const order = (/** @type {Lot} */ lot) =>
    h(
      "li",
      {},
      goodToken(lot.good),
      t(`dossier.${lot.kind === "forced" ? "forced" : lot.side}`, {
        qty: lot.qty,
        price: lot.price,
        filled: lot.filled,
      }),
    );
  const lots = lotsOf(table.days.at(-1), who);
  return [
    h(
      "header",
      {},
      h("h3", {}, name, " ", h("small", {}, lower(`mood.${moodOf(table, who)}`))),
      creaturePicker(table, "studied", who, (other) => table.show({ who: other })),
    ),
    h(
      "p",
      { class: "nature" },
      t(`temperament.${temperament}`),
      " ",
      t("dossier.repute", { repute: creature.repute }),
      creature.conviction === "sure" && ` ${t("dossier.sure")}`,
      creature.arrears > 0 && ` ${t("dossier.arrears", { amount: creature.arrears })}`,
    ),
    findings(creature),
    table.live && recalled(table.session.state.jottings[who]),
    towardYou(creature, table.session.state.numbers),
    creature.loan && owing(creature.loan),
    h(
      "div",
      { class: "columns" },
      h("div", {}, h("h4", {}, t("dossier.others")), h("ul", {}, others.map(feeling))),
      lots.length > 0 && h("div", {}, h("h4", {}, t("dossier.orders")), h("ul", {}, lots.map(order))),
    ),
  ];
}
