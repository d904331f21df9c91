// Keyboard shortcuts: one letter for each kind of move, so that a turn takes few presses of Tab.

import { showHelp } from "../hall/help.js";
import { recall } from "../lib/memory.js";
import { advised } from "../story/guide.js";

// A letter that follows another this closely is part of a word, and not a command.
const TYPING_MILLISECONDS = 1000;

/** @type {By<string>} */
const LETTERS = {
  buy: "b",
  cover: "b",
  sell: "s",
  short: "s",
  parley: "t",
  whisper: "w",
  lend: "l",
  bribe: "p",
  ally: "a",
};

/** The move that Wick advises, if this is its letter, or else one for the open good or creature. @param {Table} table @param {string} letter */
function moveFor(table, letter) {
  const { good, who } = table.bookmark;
  const { have, short } = table.desk.goods[good];
  /** @type {(Move | null | undefined)[]} */
  const moves = [
    advised(table),
    { move: short ? "cover" : "buy", good },
    { move: have ? "sell" : "short", good },
    { move: "bribe", to: "magistrate" },
    ...["parley", "whisper", "lend", "bribe", "ally"].map((move) => ({ move, to: who })),
  ];
  return moves.find((move) => move && letter === (move.to === "magistrate" ? "m" : LETTERS[move.move]));
}

/** @param {Table} table */
export function listenForKeys(table) {
  let typedAt = -Infinity;
  const press = (/** @type {KeyboardEvent} */ event) => {
    const letter = event.key.toLowerCase();
    const typing = Date.now() - typedAt < TYPING_MILLISECONDS;
    if (!["Shift", " "].includes(event.key)) typedAt = letter.length === 1 ? Date.now() : -Infinity;
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") table.slips.close();
    const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
    if (modified || typing || table.slips.isOpen || !table.live || recall("no-keys")) return;
    const move = moveFor(table, letter);
    if (move) table.slips.open(move);
    else if (letter === "e") table.endDay();
    else if (letter === "h") showHelp();
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", press, { signal: table.leaving });
  addEventListener(
    "pointerdown",
    () => {
      typedAt = -Infinity;
    },
    { signal: table.leaving },
  );
}
