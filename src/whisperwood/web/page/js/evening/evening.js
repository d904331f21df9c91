// The evening screen, which shows the day's events one at a time, and then the gazette.

import { goodToken } from "../art/tokens.js";
import { priceChart } from "../charts/prices.js";
import { single } from "../lib/controls.js";
import { button, fill, h, prefersStillness } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { beats, featured } from "./beats.js";
import { gazette } from "./gazette.js";

const BEAT_MILLISECONDS = 750;

/** Resolves when the player moves on. @param {Table} table @param {PastDay} day */
export function playEvening(table, day) {
  const links = beats(table.session, day).map(({ kind, face, body }) =>
    h(
      "li",
      { class: `beat ${kind}` },
      h("span", { class: "face" }, face),
      h("small", {}, t(`beat.${kind}`)),
      h("div", {}, body),
    ),
  );
  const paper = h(
    "div",
    { class: "newsprint", tabindex: 0, role: "group", "aria-label": t("leaf.gazette") },
    gazette(table.desk, day),
  );
  const good = featured(day);
  const chart = h(
    "div",
    { class: "so-far paper" },
    goodToken(good),
    priceChart(table, good, { day: day.day })[0],
  );
  const news = h("div", { class: "news" }, paper, h("div", { class: "spare" }, chart));
  // A quarrel's first turn comes with its beat, and the others one at a time.
  const toCome = [...links.flatMap((link) => [link, ...link.querySelectorAll(".squabble li + li")]), news];
  const latest = day.day === table.days.length && !table.slider;
  const onward = !latest
    ? t("common.close")
    : table.desk.outcome
      ? t("plan.ending")
      : t("evening.next", { day: day.day + 1 });

  const reveal = (/** @type {number} */ count) => {
    for (const link of toCome.splice(0, count)) link.classList.add("shown");
    if (toCome.length) return;
    clearInterval(clock);
    fill(next, onward);
    next.dataset.key = "onward";
  };
  let pressed = false;
  const press = (/** @type {MouseEvent} */ event) => {
    // On a phone this button is where the end-day button was, and could catch half of a double click.
    if (event.detail > 1 && !pressed) return;
    pressed = true;
    if (toCome.length) reveal(Infinity);
    else dialog.close();
  };
  const next = button("skip", t("evening.skip"), press, { class: "gold", autofocus: true });
  const title = t("evening.title", { day: day.day });
  const dialog = h(
    "dialog",
    { class: "evening", "aria-label": title },
    h("header", {}, h("h2", {}, title), next),
    h(
      "ol",
      { class: "chain", tabindex: 0, "aria-label": title, onclick: single(() => reveal(Infinity)) },
      links,
    ),
    news,
  );
  document.body.append(dialog);
  dialog.showModal();
  const clock = setInterval(() => reveal(1), BEAT_MILLISECONDS);
  reveal(prefersStillness() ? Infinity : 1);

  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      clearInterval(clock);
      dialog.remove();
      resolve(undefined);
    });
  });
}
