// Start the page, and show the screen that the address names.

import { loadDrawings } from "./art/drawings.js";
import { endingScreen } from "./ending/ending.js";
import { Session } from "./game/session.js";
import { titleScreen } from "./hall/title.js";
import { complain } from "./lib/alerts.js";
import { Offline, patiently } from "./lib/api.js";
import { byId, fill } from "./lib/dom.js";
import { dropStrayKeys } from "./lib/keyboard.js";
import { loadWords } from "./lib/words.js";
import { replayScreen } from "./table/replay.js";
import { playScreen } from "./table/table.js";

/** @type {By<(session: Session, leaving: AbortSignal) => Promise<Element> | Element>} */
const GAME_SCREENS = { game: playScreen, ending: endingScreen, replay: replayScreen };

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const leaving = visit.signal;
  const [, name, id] = location.hash.split("/");
  try {
    const screen = await patiently(async () => {
      await loadWords();
      if (!Object.hasOwn(GAME_SCREENS, name)) return titleScreen(leaving);
      return GAME_SCREENS[name](await Session.open(decodeURIComponent(id)), leaving);
    });
    if (leaving.aborted) return;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    fill(byId("screen"), screen);
    scrollTo(0, 0);
    screen.querySelector(/** @type {"button"} */ ("[autofocus]"))?.focus({ preventScroll: true });
  } catch (error) {
    complain(error);
    if (name) location.replace("#/");
  }
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Offline)) complain(event.reason);
  // A refusal by the server is shown to the player, and is not a bug in the page.
  if (event.reason instanceof Offline || event.reason?.key) event.preventDefault();
});
addEventListener("hashchange", route);
addEventListener("languagechange", route);
dropStrayKeys();
await loadDrawings();
await route();
