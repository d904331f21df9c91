// What each creature privately thought on any day, and the exact prompt and reply behind it.

import { portrait } from "../art/drawings.js";
import { claimToken, goodToken } from "../art/tokens.js";
import { speech } from "../game/trail.js";
import { describe, nameOf } from "../game/wording.js";
import { openSheet } from "../lib/dialog.js";
import { button, fill, h } from "../lib/dom.js";
import { term } from "../lib/terms.js";
import { lower, t } from "../lib/words.js";
import { unmasked } from "./guess.js";

// A verdict names its source as the creature would.
const THE_PATRON = "the Patron";

/** @param {string} title @param {Answer | Answer_Retort_ | Answer_str_} answer @param {boolean} named */
function showExchange(title, answer, named) {
  const { model, status, messages, raw, repairs, problem, prompt_tokens, completion_tokens, seconds } =
    answer;
  const verbatim = (/** @type {string} */ key, /** @type {string} */ text) =>
    h("pre", { lang: "en", "data-key": key }, text);
  const steps = answer.steps
    .filter(({ prompt }) => prompt !== messages[0]?.content)
    .map(({ kind, prompt, raw }) =>
      h(
        "details",
        { class: "step" },
        h("summary", {}, t(`step.${kind}`)),
        verbatim("step-prompt", prompt),
        raw ? verbatim("step-raw", raw) : h("p", {}, t("thoughts.no_reply")),
      ),
    );
  openSheet(title, [
    h(
      "p",
      {},
      lower("thoughts.measures", {
        model: named ? model : t("thoughts.masked"),
        status: lower(`status.${status}`),
        prompt_tokens,
        completion_tokens,
        seconds: Math.round(seconds * 10) / 10,
      }),
    ),
    h("h3", {}, t("thoughts.prompt")),
    h("small", {}, t("thoughts.firewall")),
    messages.map(({ content }) => verbatim("prompt", content)),
    h("h3", {}, t("thoughts.raw")),
    raw ? verbatim("raw", raw) : h("p", {}, t("thoughts.no_reply")),
    steps.length > 0 && [h("h3", {}, t("thoughts.steps")), steps],
    h("h3", {}, t("thoughts.repairs")),
    repairs.length
      ? h(
          "ul",
          { class: "idea", lang: "en" },
          repairs.map((repair) => h("li", {}, repair)),
        )
      : h("p", {}, t("thoughts.no_repairs")),
    repairs.length > 0 && h("small", {}, t("thoughts.repair_names")),
    problem && h("p", { class: "refusal" }, t("thoughts.problem", { message: problem })),
  ]);
}

/** @param {Session} session @param {OpenLedger} ledger */
export function thoughts(session, ledger) {
  const { desk, days, state } = session;
  const [caption, minds] = [h("p", { class: "caption" }), h("ul", { class: "minds" })];
  const mind = (/** @type {string} */ who, /** @type {Answer} */ answer, /** @type {number} */ day) => {
    const { thought, expects, orders, verdicts } = answer.decision;
    const { falls_for, bristles_at } = ledger.tastes[who];
    const { voices, quarrel } = days[day - 1];
    const voice = voices[who];
    const quarrelled = quarrel && ledger.quarrels[day - 1][[quarrel.witness, quarrel.teller].indexOf(who)];
    const title = `${nameOf(desk, who)} · ${t("common.day", { day })}`;
    const order = (/** @type {typeof orders[0]} */ { side, good, qty, price }) =>
      h("span", {}, goodToken(good), lower(`thoughts.${side}`, { qty, price }));
    const verdict = (/** @type {StoryVerdict} */ { source, claim, strength }) => {
      const facts = { who: source === THE_PATRON ? lower("common.you") : source };
      return h("span", {}, claimToken(claim), lower(`weighed.${strength}`, facts));
    };
    return h(
      "li",
      {},
      h(
        "h3",
        {},
        portrait(who, "thinking"),
        nameOf(desk, who),
        expects && claimToken(expects),
        voice.stand_in && h("span", { class: "tag alarm" }, term("stand_in", lower("term.stand_in.name"))),
      ),
      h("small", {}, t("thoughts.thought")),
      h("p", { class: "thought", lang: "en" }, thought || "…"),
      verdicts.length > 0 && h("div", { class: "weighed" }, verdicts.map(verdict)),
      voice.say && [h("small", {}, t("thoughts.said")), h("p", {}, speech({ ...voice, stand_in: false }))],
      h("div", { class: "orders" }, orders.map(order)),
      h(
        "small",
        {},
        t("thoughts.tastes", { love: lower(`appeal.${falls_for}`), hate: lower(`appeal.${bristles_at}`) }),
      ),
      ledger.parleys[day - 1]
        .filter(({ messages }, at) => messages.length && days[day - 1].parleys[at].to === who)
        .map((turn, at) =>
          button(`parley-${who}-${at}`, t("thoughts.parley", { turn: at + 1 }), () =>
            showExchange(title, turn, unmasked(session, ledger)),
          ),
        ),
      quarrelled?.messages[0] &&
        button(`quarrel-${who}`, t("thoughts.quarrel"), () =>
          showExchange(title, quarrelled, unmasked(session, ledger)),
        ),
      answer.messages.length
        ? button(`exchange-${who}`, t("thoughts.exchange"), () =>
            showExchange(title, answer, unmasked(session, ledger)),
          )
        : h("small", { class: "aside" }, t("thoughts.no_prompt")),
    );
  };
  const turn = (/** @type {number} */ day) => {
    const made = days[day - 1].moves.filter((move) => !("qty" in move));
    const schemes = [...new Set(made.map((move) => describe(desk, move, state.legends)))];
    fill(
      caption,
      h("b", {}, t("common.day", { day })),
      schemes.map((scheme) => ` · ${scheme}`),
    );
    fill(
      minds,
      Object.entries(ledger.answers[day - 1]).map(([who, answer]) => mind(who, answer, day)),
    );
  };
  const first = ledger.tips[0]?.day ?? 1;
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 1,
    max: days.length,
    value: first,
    "aria-label": t("replay.slider"),
    "data-key": "thoughts-day",
    oninput: () => turn(slider.valueAsNumber),
  });
  turn(first);
  return [h("header", { class: "days" }, slider, caption), minds];
}
