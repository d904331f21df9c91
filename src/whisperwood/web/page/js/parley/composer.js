// What to say next: three ready pitches, or the player's own words.

import { portrait } from "../art/drawings.js";
import { translated } from "../game/wording.js";
import { asRefusal } from "../lib/api.js";
import { choice, choices } from "../lib/controls.js";
import { button, fill, focusOn, h, unseen } from "../lib/dom.js";
import { keysUnder, lower, t } from "../lib/words.js";
import { claimChoices, usualClaim } from "../slips/fields.js";

/** @param {Table} table @param {Move} about @param {(about: Move) => void} choose */
function subjects({ desk }, about, choose) {
  const slur = (/** @type {[string, Neighbour]} */ [against, { character, returns }]) =>
    against !== about.to &&
    !returns &&
    choice(
      "claim",
      against,
      false,
      [portrait(against, "angry"), unseen(t("parley.slur_on", { who: character.name }))],
      () => choose({ move: "parley", to: about.to, against }),
    );
  const claims = claimChoices(desk, about, ({ good, direction }) =>
    choose({ move: "parley", to: about.to, good, claim: direction }),
  );
  claims.append(
    h("small", { "aria-hidden": true }, t("parley.slur")),
    ...Object.entries(desk.creatures).flatMap((them) => slur(them) || []),
  );
  return choices(t("slip.claim"), "stacked", claims);
}

/** @param {Table} table @param {Move} wish @param {(move: Move) => Promise<boolean>} say */
export function composer(table, wish, say) {
  const { session } = table;
  const { good, claim } = wish.claim ? wish : usualClaim(table);
  /** @type {Move} */
  let about = { move: "parley", to: wish.to, good, claim };
  let [appeal, asked] = ["reason", 0];
  const reads = session.state.unlettered.includes(wish.to ?? "")
    ? "nothing"
    : session.state.pulse.council.reads;

  const pitches = h("div", { class: "pitches", role: "group", "aria-label": t("parley.suggested") });
  const hint = h("small", { id: "parley-hint" }, t(`parley.reads_${reads}`));
  const box = h("input", {
    type: "text",
    "data-key": "words",
    "aria-label": t("slip.words"),
    "aria-describedby": hint.id,
    placeholder: t("parley.own_words"),
    autocomplete: "off",
    required: true,
    pattern: ".*\\S.*",
    maxlength: session.state.numbers.whisper_limit,
  });
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    // A model is sent the words alone. Words that came to nothing stay in the box.
    const labels = reads === "nothing" ? { ...about, appeal } : { move: "parley", to: wish.to };
    if ((await say({ ...labels, words: box.value })) && !session.state.parleys.at(-1)?.failure)
      box.value = "";
  };
  const appeals = keysUnder("appeal").map((name) =>
    choice("appeal", name, name === appeal, lower(`appeal.${name}`), () => {
      appeal = name;
    }),
  );
  const open = h(
    "div",
    { class: "open" },
    subjects(table, about, (chosen) => {
      about = chosen;
      refresh();
    }),
    pitches,
    h(
      "form",
      { onsubmit: submit },
      h("div", { class: "typed" }, box, h("button", { class: "gold", "data-key": "say" }, t("parley.say"))),
      reads === "nothing" && choices(t("parley.appeal"), "appeals", appeals),
      hint,
    ),
  );
  const status = h("p", { class: "turns" });
  const element = h("div", { class: "composer" }, open, status);

  const pitch = (/** @type {Suggestion} */ { move, translations }, /** @type {number} */ at) =>
    button(
      `pitch-${at}`,
      [h("b", {}, t(`appeal.${move.appeal}`)), " ", translated(move.words, translations).words],
      (event) => event.detail > 1 || say(move),
    );

  async function refresh() {
    const mine = ++asked;
    element.setAttribute("aria-busy", String(Boolean(session.state.pulse.answering)));
    if (session.state.pulse.answering) return;
    const { to, good, claim, against } = about;
    const advice = await session
      .call("GET /games/{game}/advice/pitches", { to, good, claim, against })
      .catch(asRefusal);
    if (mine !== asked) return;
    if ("refusal" in advice) {
      const focused = open.contains(document.activeElement);
      open.hidden = advice.refusal.key !== "slip.offline";
      fill(status, t(advice.refusal.key, advice.refusal.facts));
      if (focused && open.hidden) focusOn("leave");
      return;
    }
    const turns = session.desk.creatures[to ?? ""].parley;
    const left = t("parley.left", { n: session.state.numbers.turns - turns.length });
    open.hidden = false;
    fill(pitches, advice.map(pitch));
    fill(status, left, " ", !turns.some(({ response }) => response.heard) && t("parley.cost"));
  }
  return { element, refresh };
}
