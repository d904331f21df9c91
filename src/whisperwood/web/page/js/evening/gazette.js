// The day's paper. The server writes it, from public events alone.

import { cardFace, goodToken, trend } from "../art/tokens.js";
import { change } from "../game/history.js";
import { nameOf, spoken } from "../game/wording.js";
import { h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { language, t } from "../lib/words.js";

/** One thing that was said aloud, by a creature with a belief if there was one. @param {Desk} desk @param {PastDay} day */
function overheard(desk, day) {
  const speakers = Object.entries(day.voices).filter(
    ([, voice]) => voice.say && !voice.stand_in && !voice.plain && spoken(voice).lang === language,
  );
  const believers = speakers.filter(([, { expects }]) => expects);
  const pool = believers.length ? believers : speakers;
  if (!pool.length) return null;
  const [who, voice] = pool[day.day % pool.length];
  return h(
    "p",
    { class: "overheard" },
    h("q", {}, spoken(voice).words),
    " ",
    h("small", {}, t("gazette.overheard", { who: nameOf(desk, who) })),
  );
}

/** @param {Desk} desk @param {PastDay} day */
export function gazette(desk, day) {
  const { headline, lines } = day.gazette[language];
  const close = (/** @type {[string, Market]} */ [good, { quote }]) =>
    h("li", {}, h("span", {}, goodToken(good), " ", quote.price), trend(change(quote)));
  return h(
    "article",
    { class: "gazette" },
    h(
      "p",
      { class: "masthead" },
      t("gazette.name"),
      h("small", {}, `${t(`season.${day.season}`)} · ${t("common.day", { day: day.day })}`),
    ),
    day.landed && cardFace(day.landed, t(`card.landed_${day.landed.direction}`, { good: day.landed.good })),
    h("h3", {}, explained(headline)),
    lines.map((line) => h("p", {}, explained(line))),
    overheard(desk, day),
    h("ul", { class: "closing" }, Object.entries(day.markets).map(close)),
  );
}
