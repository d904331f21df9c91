// One letter for each kind of move, so that a turn does not take forty tabs.

import { showHelp } from "../hall/help.js";
import { recall } from "../lib/memory.js";

/** @type {By<(table: Table) => unknown>} */
const KEYS = {
  b: (table) => table.slips.open({ move: "buy", good: table.bookmark.good }),
  s: (table) =>
    table.slips.open({
      move: table.desk.goods[table.bookmark.good].have ? "sell" : "short",
      good: table.bookmark.good,
    }),
  t: (table) => table.slips.open({ move: "parley", to: table.bookmark.who }),
  w: (table) => table.slips.open({ move: "whisper", to: table.bookmark.who }),
  l: (table) => table.slips.open({ move: "lend", to: table.bookmark.who }),
  p: (table) => table.slips.open({ move: "bribe", to: table.bookmark.who }),
  a: (table) => table.slips.open({ move: "ally", to: table.bookmark.who }),
  m: (table) => table.slips.open({ move: "bribe", to: "magistrate" }),
  e: (table) => table.endDay(),
  h: showHelp,
};

/** @param {Table} table */
export function listenForKeys(table) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") table.slips.close();
    const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
    if (modified || table.slips.isOpen || !table.live || recall("no-keys")) return;
    const act = KEYS[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act(table);
  };
  addEventListener("keydown", press, { signal: table.leaving });
}
