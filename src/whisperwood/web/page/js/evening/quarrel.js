// A quarrel as a scene, and the sides that the others take on the next day.

import { portrait } from "../art/drawings.js";
import { captionOf, speech } from "../game/trail.js";
import { nameOf } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { lower, t } from "../lib/words.js";

/** Whether a telling is a turn of that day's quarrel. @param {PastDay} day @param {Telling} telling */
export function inQuarrel({ quarrel }, { who, kind }) {
  return kind === "denies" || (who === quarrel?.teller && kind !== "scoffs");
}

/** The teller's line, the witness's denial and the rejoinder. @param {Desk} desk @param {PastDay} day @param {Quarrel} quarrel */
export function scene(desk, day, { teller, witness, story, denial, rejoinder }) {
  const opening = day.tellings.find((telling) => telling.who === teller && inQuarrel(day, telling));
  const [name, other] = [nameOf(desk, teller), nameOf(desk, witness)];
  const keen = story.direction === "up" ? "eager" : "worried";
  /** @type {[string, string, string, Voice][]} */
  const turns = [
    [teller, keen, opening ? captionOf(desk, opening) : name, day.voices[teller]],
    [witness, "angry", t("trail.denies", { who: other, other: name }), denial],
    [teller, "angry", t("quarrel.stands", { who: name }), rejoinder],
  ];
  return h(
    "ol",
    { class: "squabble" },
    turns.map(([who, mood, caption, voice]) =>
      h(
        "li",
        { class: who === witness && "denial" },
        portrait(who, mood),
        h("p", {}, h("small", {}, caption), " ", speech(voice)),
      ),
    ),
  );
}

/** @param {Desk} desk @param {PastDay} day @param {Quarrel} quarrel that of the day before */
export function camps(desk, day, { teller, witness, story: { good } }) {
  const sides = day.events.filter(({ kind }) => kind === "took_side");
  if (!sides.length) return t("quarrel.no_sides", { good });
  const camp = (/** @type {string} */ leader) => {
    const followers = sides
      .filter(({ other }) => other === leader)
      .map(({ who }) => [h("span", { class: "trader" }, portrait(who), nameOf(desk, who)), " "]);
    const heading = t("quarrel.camp", { who: nameOf(desk, leader) });
    return h("span", { class: "side" }, heading, " ", followers.length ? followers : lower("quarrel.nobody"));
  };
  return [t("quarrel.yesterday", { good }), " ", camp(witness), " ", camp(teller)];
}
