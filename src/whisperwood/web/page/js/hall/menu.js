// The menu that opens during a game.

import { openSheet } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { chooseLanguage, LANGUAGES, language, t } from "../lib/words.js";
import { showHealth } from "./council.js";
import { showHelp } from "./help.js";
import { FIRST_DIFFICULTY, showNewGame } from "./new-game.js";

export function languageSwitch() {
  const others = Object.entries(LANGUAGES).filter(([tag]) => tag !== language);
  return others.map(([tag, name]) =>
    button(`language-${tag}`, name, () => chooseLanguage(tag), { lang: tag }),
  );
}

/** @param {Session} session */
export function showMenu(session) {
  const instead = (/** @type {() => unknown} */ show) => () => {
    sheet.close();
    show();
  };
  const sheet = openSheet(
    t("menu.title"),
    h(
      "nav",
      {},
      button("help", t("help.title"), instead(showHelp)),
      button(
        "health",
        t("council.health"),
        instead(() => showHealth(session)),
      ),
      session.days.length > 0 &&
        h("a", { class: "button", href: `#/replay/${session.state.id}` }, t("replay.title")),
      button(
        "new",
        t("title.new"),
        instead(() => showNewGame(FIRST_DIFFICULTY)),
      ),
      languageSwitch(),
      h("a", { class: "button", href: "#/", "data-key": "leave" }, t("menu.leave")),
      h("small", {}, t("menu.saved")),
    ),
    "narrow",
  );
}
