// Each creature's signs, beside what it made of them, what they meant and what came to pass.

import { portrait } from "../art/drawings.js";
import { arrow, goodToken } from "../art/tokens.js";
import { nameOf, translated } from "../game/wording.js";
import { choice, choices } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { language, lower, t, worded } from "../lib/words.js";
import { quote } from "../parley/transcript.js";

const COLUMNS = ["read", "meant", "came"];

/** @param {SignRead} sign */
const misread = ({ read, meaning, stand_in }) => !stand_in && read !== meaning;

/** @param {SignRead["read"]} meaning */
function outlook(meaning) {
  return [meaning && meaning !== "calm" && arrow(meaning), lower(`signs.${meaning ?? "unread"}`)];
}

/** @param {SignRead} sign */
function outcome({ legend, lands, settled }) {
  if (!legend) return settled ? outlook("calm") : lower("signs.too_soon");
  const when = `${worded(legend.title)}, ${lower("common.day", { day: lands })}`;
  return [outlook(legend.direction), " ", h("small", {}, when)];
}

/** @param {SignRead} sign */
function row(sign) {
  const { day, good, words, translations, oblique, read, meaning, stand_in } = sign;
  const cells = [
    stand_in
      ? h("span", { class: "tag alarm" }, lower("term.stand_in.name"))
      : [outlook(read), " ", misread(sign) && h("span", { class: "stamp" }, t("signs.misread"))],
    outlook(meaning),
    outcome(sign),
  ];
  const notes = [t("common.day", { day }), oblique && lower("signs.oblique")].filter(Boolean).join(" · ");
  return h(
    "tr",
    {},
    h(
      "th",
      { scope: "row" },
      goodToken(good),
      quote(translated(words, translations)),
      " ",
      h("small", {}, notes),
    ),
    cells.map((cell, at) => h("td", { "data-column": t(`signs.${COLUMNS[at]}`) }, cell)),
  );
}

/** @param {Session} session @param {OpenLedger} ledger */
export function signs({ desk }, ledger) {
  const seen = Map.groupBy(ledger.signs, ({ who }) => who);
  const folk = Object.keys(desk.creatures).filter((who) => seen.has(who));
  const own = (/** @type {string} */ who) => (seen.get(who) ?? []).filter(({ stand_in }) => !stand_in);
  const slips = (/** @type {string} */ who) => own(who).filter(misread).length;
  const [first] = folk.toSorted((a, b) => slips(b) - slips(a));
  const rows = h("tbody");
  const show = (/** @type {string} */ who) => fill(rows, seen.get(who)?.map(row));
  const entry = (/** @type {string} */ who) => {
    const score = { right: own(who).length - slips(who), of: own(who).length };
    const name = h("b", {}, nameOf(desk, who));
    const label = [portrait(who), h("span", {}, name, " ", h("small", {}, lower("signs.score", score)))];
    return choice("signs", who, who === first, label, () => show(who));
  };
  show(first);
  const headings = ["sign", ...COLUMNS].map((key) => h("th", { scope: "col" }, t(`signs.${key}`)));
  return h(
    "div",
    { class: "tips signs" },
    choices(t("ending.signs"), "listed", folk.map(entry)),
    h(
      "div",
      { class: "account" },
      h("table", {}, h("thead", {}, h("tr", {}, headings)), rows),
      h("small", {}, t("signs.about"), language !== "en" && ` ${t("signs.in_english")}`),
    ),
  );
}
