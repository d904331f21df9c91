// The end of a game: the verdict, and then the ledger opened.

import { tabs } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { whoWasWho } from "./guess.js";
import { signs } from "./signs.js";
import { thoughts } from "./thoughts.js";
import { whispers } from "./tips.js";
import { verdict } from "./verdict.js";

/** @param {Session} session @param {AbortSignal} leaving */
export async function endingScreen(session, leaving) {
  const ledger = await session.call("GET /games/{game}/ledger");
  const book = h("section", { class: "opened paper", "aria-label": t("ending.ledger") });
  const [told, guessing] = [whispers(session, ledger, leaving), whoWasWho(session, ledger)];
  /** @type {By<() => Child>} */
  const pages = {
    whispers: () => told,
    ...(ledger.signs.length > 0 && { signs: () => signs(session, ledger) }),
    guess: () => guessing,
    thoughts: () => thoughts(session, ledger),
  };
  const labels = Object.fromEntries(Object.keys(pages).map((name) => [name, t(`ending.${name}`)]));
  const turn = (/** @type {string} */ name) =>
    fill(
      book,
      tabs("ending", labels, name, turn),
      h("div", { class: "page", role: "tabpanel", "aria-label": labels[name] }, pages[name]()),
    );
  turn("whispers");
  return h(
    "main",
    { class: `ending ${session.desk.outcome}`, "data-season": session.desk.season },
    verdict(session, ledger),
    h("div", { class: "desk" }, book),
  );
}
