// The box for the player's own words on a whisper or a paid rumour, and how each listener reads them.

import { claimFollower } from "../game/gist.js";
import { nameOf, namesOf, stockWords } from "../game/wording.js";
import { wordsInput } from "../lib/controls.js";
import { h, touchUp } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { causeOf, claimWords } from "../parley/hearing.js";
import { Reader } from "../parley/reader.js";
import { pickClaim } from "./fields.js";

/** Those who read the words alike, the largest group first. @param {Understood[]} hearers */
function alike(hearers) {
  const key = (/** @type {Understood} */ it) => JSON.stringify([it.heard, it.failure]);
  const groups = [...new Set(hearers.map(key))].map((same) => hearers.filter((it) => key(it) === same));
  return groups.sort((one, other) => other.length - one.length);
}

/** @param {Desk} desk @param {Understood[]} group */
function groupWords(desk, group) {
  const [{ heard, failure }] = group;
  const facts = {
    n: group.length,
    who: namesOf(
      desk,
      group.map((it) => it.who),
    ),
  };
  if (failure) return t("hearing.failed", { ...facts, cause: causeOf(failure) });
  return heard ? t("hearing.hears", { ...facts, what: claimWords(desk, heard) }) : t("hearing.no_tip", facts);
}

/** @param {Table} table @param {Move} move @param {() => void} changed */
export function wordsBox(table, move, changed) {
  const { session } = table;
  const listener = move.move === "whisper" ? move.to : "";
  /** Whether the player asked to sign before the reading had come. */
  let heldBack = false;

  const hearers = () => (reader.result && "hearers" in reader.result ? reader.result.hearers : []);
  // The claim follows the words, so that the ledger and the forecast judge what is really heard.
  const followReading = () => {
    const heard = alike(hearers()).find(([it]) => it.heard)?.[0].heard;
    if (heard) pickClaim(element.closest(".slip"), heard);
  };
  const reader = new Reader(session, () => {
    followReading();
    update();
    changed();
  });
  const hint = h("small", { id: "words-hint", class: "hearing", role: "status" });
  const box = wordsInput(hint, {
    maxlength: session.state.numbers.whisper_limit,
    value: move.words,
    oninput: () => {
      heldBack = false;
      update();
      if (session.reads(listener) === "nothing") follow();
      changed();
    },
  });
  const follow = claimFollower(table.desk, box, () => move);
  const element = h("div", { class: "words" }, box, hint);

  const hintWords = () => {
    if (reader.busy)
      return t(listener ? "hearing.waiting" : "hearing.all_waiting", {
        who: nameOf(table.desk, listener ?? ""),
      });
    const { result } = reader;
    if (result && "refusal" in result) return t(result.refusal.key, result.refusal.facts);
    if (!hearers().length) return t(`slip.reads_${session.reads(listener)}`);
    const lines = alike(hearers()).map((group) => groupWords(table.desk, group));
    return [h("b", {}, lines.join(" ")), heldBack && ` ${t("hearing.confirm")}`];
  };
  const update = () => {
    element.hidden = !move.claim;
    if (move.claim) {
      move.words = box.value;
      const stock = session.state.stock_words[`${move.good} ${move.claim}`];
      box.placeholder = stockWords({ good: move.good, direction: move.claim }, stock);
    }
    reader.want(move.claim && box.value.trim() && session.reads(listener) !== "nothing" ? move : null);
    hint.setAttribute("aria-busy", String(reader.busy));
    touchUp(hint, hintWords());
  };
  update();
  return {
    element,
    /** Call this when the player has chosen a claim. Words that were read as another take it back. */
    chosen: () => {
      update();
      queueMicrotask(followReading);
    },
    /** Those who will not hear the move's claim in its words, or null while that is unknown. */
    deaf: () => {
      const claim = JSON.stringify({ good: move.good, direction: move.claim });
      return reader.busy
        ? null
        : hearers().flatMap((it) => (JSON.stringify(it.heard) === claim ? [] : it.who));
    },
    /** Whether the reading has been shown. If not, it is fetched, and the player has to sign again. */
    shown: () => {
      update();
      heldBack = reader.busy;
      if (heldBack) reader.settle();
      return !heldBack;
    },
  };
}
