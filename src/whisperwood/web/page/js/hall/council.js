// How the council is doing: its models' loading progress, and then how usable their replies are.

import { portrait } from "../art/drawings.js";
import { councilName, fileName, nameOf } from "../game/wording.js";
import { call } from "../lib/api.js";
import { single } from "../lib/controls.js";
import { openSheet } from "../lib/dialog.js";
import { button, fill, h } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { repeat } from "../lib/time.js";
import { keysUnder, listed, lower, number, t } from "../lib/words.js";

const STATUSES = ["clean", "repaired", "dropped", "failed"];
const MEGABYTE = 1e6;

/** Calls `draw` now, and whenever any council's standing changes. @param {(standings: Standing[]) => unknown} draw @param {AbortSignal} until */
export async function watchCouncils(draw, until) {
  let last = "";
  const look = async () => {
    const standings = await call("GET /councils");
    if (JSON.stringify(standings) === last || until.aborted) return;
    last = JSON.stringify(standings);
    draw(standings);
  };
  await look();
  repeat(look, () => 700, until);
}

/** @param {string} council */
export const summon = (council) => call("POST /councils", {}, { council });

/** @param {Standing} standing */
export function councilBadge({ name, stage, outages }) {
  const state = outages.length ? "out" : stage;
  return [
    h("i", { class: `lamp ${state}` }),
    h(
      "span",
      {},
      h("small", {}, t("council.title")),
      state === "ready" ? councilName(name) : lower(`council.badge_${state}`),
    ),
  ];
}

/** @param {Arrival} arrival */
function arrival({ model, stage, done, total }) {
  const megabytes = { done: Math.round(done / MEGABYTE), total: Math.round(total / MEGABYTE) };
  const words = stage === "download" && total ? t("council.megabytes", megabytes) : lower(`council.${stage}`);
  const progress =
    stage === "ready"
      ? { value: 1 }
      : total
        ? { value: done / total }
        : stage === "waiting"
          ? { value: 0 }
          : {};
  return h(
    "li",
    {},
    h("span", { title: model }, fileName(model)),
    h("small", {}, words),
    h("progress", { ...progress, "aria-label": model }),
  );
}

/** @param {string[]} kinds */
function causes(kinds) {
  return { cause: listed(kinds.map((kind) => lower(`outage.${kind.replace(" ", "_")}`))) };
}

/** @param {Standing} standing */
export function arrivals({ name, stage, reads, models, notices, problem, outages }) {
  if (outages.length)
    return h("p", { role: "status", class: "refusal" }, t("council.is_out", causes(outages)));
  const summary = stage === "ready" && reads === "nothing" ? "rule_based" : `is_${stage}`;
  return [
    h(
      "p",
      { role: "status" },
      t(`council.${summary}`, { council: councilName(name), path: name, message: problem }),
    ),
    stage === "failed"
      ? button("retry", t("council.retry"), () => summon(name))
      : h("ul", { class: "models" }, models.map(arrival)),
    notices.map((notice) => h("small", { class: "aside", lang: "en" }, notice)),
  ];
}

/** @param {Desk} desk @param {Health} health */
function tallies(desk, { seats, problems }) {
  const row = (/** @type {[string, Health["seats"][string]]} */ [who, { replies, seconds }]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, portrait(who), nameOf(desk, who)),
      STATUSES.map((status) => h("td", {}, replies[status] ?? 0)),
      h("td", {}, number(seconds)),
    );
  const heads = ["creature", ...STATUSES, "seconds"].map((name) =>
    h("th", { scope: "col" }, lower(`status.${name}`)),
  );
  return [
    h(
      "table",
      { class: "rows" },
      h("thead", {}, h("tr", {}, heads)),
      h("tbody", {}, Object.entries(seats).map(row)),
    ),
    h("p", {}, explained(t("council.tallies"))),
    problems.length > 0 && h("small", { class: "yesterday" }, t("council.yesterday", causes(problems))),
  ];
}

/** @param {Session} session */
export async function showHealth(session) {
  const health = await session.call("GET /games/{game}/health");
  const [own, others, coming] = [h("div"), h("ul", { class: "shelf" }), h("div", { class: "standing" })];
  const sheet = openSheet(t("council.health"), [
    own,
    session.days.length > 0 && tallies(session.desk, health),
    coming,
    others,
  ]);
  // The council that the player has asked for, while it is still loading.
  let wanted = "";
  // The council whose download the player is being asked about.
  let asking = "";
  /** @type {Standing[]} */
  let standings = [];
  let drawn = "";
  const seat = async (/** @type {string} */ name) => {
    wanted = "";
    await session.seat(name);
    sheet.close();
  };
  const choose = async (/** @type {string} */ name) => {
    [wanted, asking] = [name, ""];
    if ((await summon(name)).stage === "ready" && wanted === name) await seat(name);
  };
  const ask = (/** @type {string} */ name) => {
    asking = name;
    draw();
  };
  const offer = (/** @type {Standing} */ { name, stage }) => {
    const [key, council] = [`seat-${fileName(name)}`, councilName(name)];
    const downloads = stage === "closed" && keysUnder("download").includes(name);
    // "Not now" takes the place and the focus of the first button, so a second press agrees to nothing.
    const buttons =
      name === asking
        ? [
            button(
              `download-${name}`,
              t("council.download_it", { size: lower(`download.${name}`) }),
              single(() => choose(name)),
              { class: "gold" },
            ),
            button(key, t("council.not_now"), () => ask("")),
          ]
        : button(key, t(stage === "opening" ? "council.coming" : "council.play_on", { council }), () =>
            downloads ? ask(name) : choose(name),
          );
    return h("li", {}, h("div", {}, describeCouncil(name)), h("div", { class: "buttons" }, buttons));
  };
  const draw = () => {
    const seated = session.state.pulse.council;
    const spare = standings.filter(({ name }) => name !== seated.name);
    if (spare.some(({ name, stage }) => name === wanted && stage === "ready")) seat(wanted);
    fill(own, arrivals(standings.find(({ name }) => name === seated.name) ?? seated));
    // The buttons are rebuilt only when they change, or a download's progress could swallow a click.
    const offered = JSON.stringify([asking, spare.map(({ name, stage }) => [name, stage])]);
    if (offered !== drawn) fill(others, !session.desk.outcome && spare.map(offer));
    drawn = offered;
    fill(coming, spare.filter(({ stage }) => stage === "opening" || stage === "failed").map(arrivals));
  };
  await watchCouncils((latest) => {
    standings = latest;
    draw();
  }, sheet.closed);
}

/** @param {string} name */
export function describeCouncil(name) {
  if (!keysUnder("councils").includes(name)) return t("new_game.own_council");
  return t(`councils.${name}`, {
    size: keysUnder("download").includes(name) ? lower(`download.${name}`) : "",
  });
}
