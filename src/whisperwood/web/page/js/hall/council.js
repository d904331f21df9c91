// How the council is doing: its models on their way, and then the soundness of their replies.

import { portrait } from "../art/drawings.js";
import { councilName, nameOf } from "../game/wording.js";
import { call, get } from "../lib/api.js";
import { openSheet } from "../lib/dialog.js";
import { button, fill, h, touchUp } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { repeat } from "../lib/time.js";
import { lower, number, t } from "../lib/words.js";

const STATUSES = ["clean", "repaired", "dropped", "failed"];
const MEGABYTE = 1e6;

/** Calls `draw` now, and whenever any council's standing changes. @param {(standings: Standing[]) => unknown} draw @param {AbortSignal} until */
export async function watchCouncils(draw, until) {
  let last = "";
  const look = async () => {
    const standings = await get("/councils");
    if (JSON.stringify(standings) === last || until.aborted) return;
    last = JSON.stringify(standings);
    draw(standings);
  };
  await look();
  repeat(look, () => 700, until);
}

/** @param {string} council */
export const summon = (council) => call("POST", "/councils", { council });

/** @param {Standing} standing */
export function councilBadge({ name, stage }) {
  return [
    h("i", { class: `lamp ${stage}` }),
    h(
      "span",
      {},
      h("small", {}, t("council.title")),
      stage === "ready" ? councilName(name) : lower(`council.badge_${stage}`),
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
    h("span", { title: model }, councilName(model)),
    h("small", {}, words),
    h("progress", { ...progress, "aria-label": model }),
  );
}

/** @param {Standing} standing */
export function arrivals({ name, stage, reads, models, notices, problem }) {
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
    problems.map((problem) => h("p", { class: "refusal", lang: "en" }, problem)),
  ];
}

/** @param {Session} session */
export async function showHealth(session) {
  const health = await get(`${session.path}/health`);
  const [own, others, coming] = [h("div"), h("div", { class: "buttons" }), h("div", { class: "standing" })];
  const sheet = openSheet(t("council.health"), [
    own,
    session.days.length > 0 && tallies(session.desk, health),
    others,
    coming,
  ]);
  const change = (/** @type {Standing} */ { name, stage }) => {
    const seat = async () => {
      if ((await summon(name)).stage !== "ready") return;
      await session.seat(name);
      sheet.close();
    };
    return button(
      `seat-${councilName(name)}`,
      t(stage === "opening" ? "council.coming" : "council.play_on", { council: councilName(name) }),
      seat,
      { disabled: stage === "opening" },
    );
  };
  await watchCouncils((standings) => {
    const seated = session.state.pulse.council;
    const spare = standings.filter(
      ({ name, stage }, place) =>
        name !== seated.name && (name === "scripted" || (stage !== "failed" && !place) || stage === "ready"),
    );
    fill(own, arrivals(standings.find(({ name }) => name === seated.name) ?? seated));
    touchUp(others, !session.desk.outcome && spare.map(change));
    fill(coming, spare.filter(({ stage }) => stage === "opening").map(arrivals));
  }, sheet.closed);
}
