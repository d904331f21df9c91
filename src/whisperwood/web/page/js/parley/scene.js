// A parley, face to face: what was said, the answer as it is written, and what to say next.

import { figure } from "../art/drawings.js";
import { moodOf } from "../game/moods.js";
import { nameOf } from "../game/wording.js";
import { asRefusal } from "../lib/api.js";
import { openSheet } from "../lib/dialog.js";
import { button, fill, focusOn, h } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";
import { composer } from "./composer.js";
import { findings } from "./findings.js";
import { answerMood, exchange, pending } from "./transcript.js";

/** @param {Table} table @param {Move} wish */
export function openParley(table, wish) {
  const { session } = table;
  const who = wish.to ?? "";
  const face = h("div", { class: "listener" });
  const said = h("ol", { class: "transcript", "aria-live": "polite" });
  const writing = h("ol", { class: "transcript", "aria-hidden": true });
  const trouble = h("p", { class: "refusal", role: "alert" });
  let sending = false;

  /** Says whether the words were taken. @param {Move} move */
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
    const mood = pulse.answering ? "thinking" : last ? answerMood(last) : moodOf(table, who);
    const creature = desk.creatures[who];
    const regard = `${t(`temperament.${creature.character.temperament}`)} ${t("parley.regard", { regard: lower(`regard.${creature.regard}`) })}`;
    fill(face, figure(who, mood), h("div", {}, h("p", {}, regard), findings(creature)));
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

  const leave = button("leave", t("parley.leave"), () => close(), { class: "link" });
  const { close, closed } = openSheet(
    t("stall.parley", { who: nameOf(session.desk, who) }),
    [face, h("div", { class: "talk" }, said, writing), trouble, next.element, h("footer", {}, leave)],
    "parley",
  );
  const { day } = session.desk;
  session.addEventListener("change", () => (session.desk.day === day ? draw() : close()), { signal: closed });
  session.addEventListener("pulse", drawWriting, { signal: closed });
  closed.addEventListener("abort", () => focusOn("lesson") || focusOn(`parley-${who}`));
  draw().then(() => focusOn("pitch-0") || focusOn("leave"));
}
