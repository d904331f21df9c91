// The sandbox's form for making any legend happen.

import { h } from "../lib/dom.js";
import { lower, t, worded } from "../lib/words.js";

/** @type {import("./slip.js").FormMaker} */
export function spring(table, wish, changed) {
  const { legends } = table.session.state;
  const move = { legend: legends[0].id, ...wish };
  const option = (/** @type {Tale} */ { id, title, good, direction }) =>
    h(
      "option",
      { value: id, selected: id === move.legend },
      `${worded(title)} (${lower(`claim.${direction}`, { good })})`,
    );
  const choose = () => {
    move.legend = list.value;
    changed();
  };
  const list = h(
    "select",
    { size: 7, "data-key": "legend", "aria-label": t("term.legend.name"), onchange: choose },
    legends.map(option),
  );
  return {
    title: t("verb.spring"),
    fields: list,
    move,
    about: () => worded(legends.find((tale) => tale.id === move.legend)?.tale ?? {}),
  };
}
