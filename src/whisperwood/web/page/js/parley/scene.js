// A parley, face to face: what was said, the answer as it is written, and what to say next.

import { figure } from "../art/drawings.js";
import { moodOf } from "../game/moods.js";
import { nameOf } from "../game/wording.js";
import { asRefusal } from "../lib/api.js";
import { openSheet } from "../lib/dialog.js";
import { button, fill, focusFirst, h } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";
import { creaturePicker } from "../slips/fields.js";
import { composer } from "./composer.js";
import { findings, recordWords } from "./findings.js";
import { answerMood, exchange, pending } from "./transcript.js";

/** @param {Table} table @param {Move} wish @param {boolean} [turned] if the player switched creature */
export function openParley(table, wish, turned = false) {
  const { session } = table;
  const who = wish.to ?? "";
  const face = h("div", { class: "listener" });
  const said = h("ol", { class: "transcript", "aria-live": "polite" });
  const writing = h("ol", { class: "transcript", "aria-hidden": true });
  const trouble = h("p", { class: "refusal", role: "alert" });
  const talk = h("div", { class: "talk" }, said, writing);
  // The composer changes its height as the player types, which must not hide the last answer.
  new ResizeObserver(() => talk.scrollTo(0, talk.scrollHeight)).observe(talk);
  let sending = false;

  /** Returns whether the move was accepted. @param {Move} move */
  const say = async (move) => {
    if (sending || session.state.pulse.answering) return false;
    sending = true;
    fill(trouble);
    try {
      await session.parley(move, closed);
      return true;
    } catch (error) {
      const { key, facts } = asRefusal(error).refusal;
      fill(trouble, t(key, facts));
      return false;
    } finally {
      sending = false;
    }
  };
  const next = composer(table, wish, say);

  let shown = 0;
  const drawFace = () => {
    const { desk, parleys, pulse } = session.state;
    const last = parleys.findLast(({ to }) => to === who);
    const mood = pulse.answering?.to === who ? "thinking" : last ? answerMood(last) : moodOf(table, who);
    const creature = desk.creatures[who];
    const regard = `${t(`temperament.${creature.character.temperament}`)} ${t("parley.regard", { regard: lower(`regard.${creature.regard}`) })}`;
    fill(
      face,
      figure(who, mood),
      h("div", {}, h("p", {}, regard, recordWords(creature)), findings(creature)),
    );
  };
  const drawWriting = () => {
    const { answering, council } = session.state.pulse;
    fill(writing, answering?.to === who && pending(session.desk, answering, council.stage === "ready"));
    writing.lastElementChild?.scrollIntoView({ block: "nearest" });
  };
  const draw = () => {
    const turns = session.state.parleys.filter(({ to }) => to === who);
    // Only what is new is added, so that a screen reader says it once.
    said.append(...turns.slice(shown).flatMap((turn) => exchange(session.desk, turn)));
    shown = turns.length;
    said.lastElementChild?.scrollIntoView({ block: "nearest" });
    drawFace();
    drawWriting();
    return next.refresh();
  };

  /** Words that were begun for this creature go along to the other, unless it has a draft of its own. */
  const turn = (/** @type {string} */ to) => {
    if (!session.draft(`parley-${to}`)) {
      session.keepDraft(`parley-${to}`, session.draft(`parley-${who}`));
      session.keepDraft(`parley-${who}`, null);
    }
    close();
    openParley(table, { ...wish, to }, true);
  };
  const leave = button("leave", t("parley.leave"), () => close(), { class: "link" });
  const { close, closed } = openSheet(
    t("stall.parley", { who: nameOf(session.desk, who) }),
    [face, talk, trouble, next.element, h("footer", {}, next.status, leave)],
    "parley",
    creaturePicker(table, "to", who, turn),
  );
  const { day } = session.desk;
  table.bookmark.who = who;
  session.keepDraft("parley", { day, who });
  session.addEventListener("change", () => (session.desk.day === day ? draw() : close()), { signal: closed });
  for (const redraw of [drawWriting, next.changed])
    session.addEventListener("pulse", redraw, { signal: closed });
  closed.addEventListener("abort", () => {
    session.keepDraft("parley", null);
    focusFirst("lesson", `parley-${who}`, "plan");
  });
  draw();
  if (turned) focusFirst(`to-${who}`);
  else next.rest();
}
