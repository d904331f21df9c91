// "Without your whisper": the game played again with the same luck, drawn as it grows.

import { prices, total } from "../game/history.js";
import { councilName } from "../game/wording.js";
import { summon } from "../hall/council.js";
import { complain } from "../lib/alerts.js";
import { call, patiently } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { pause } from "../lib/time.js";
import { t } from "../lib/words.js";

/** The game's own council once it is ready, or else the scripted one. @param {Standing} own @param {AbortSignal} until */
async function councilFor(own, until) {
  let standing = own.stage === "absent" ? own : await summon(own.name);
  while (standing.stage === "opening" && !until.aborted) {
    await pause(700);
    standing = (await call("GET", "/councils")).find((/** @type {Standing} */ { name }) => name === own.name);
  }
  return standing.stage === "ready" ? own.name : "scripted";
}

/** @param {Session} session @param {Imagined["days"]} days @param {string} council */
function findings(session, days, council) {
  const end = days[days.length - 1];
  const [real, refused, standIns] = [
    session.desk.fortune,
    total(days, (day) => day.refused),
    total(days, (day) => day.stand_ins),
  ];
  const notes = [
    t("what_if.method"),
    end.exiled && t("what_if.exiled", { day: end.day }),
    refused > 0 && t("what_if.refused", { n: refused }),
    standIns > 0 && t("what_if.stand_ins", { n: standIns }),
    council !== session.state.pulse.council.name &&
      t("what_if.other_council", { council: councilName(session.state.pulse.council.name) }),
  ];
  return [
    h("p", {}, h("b", {}, t("what_if.result", { other: end.fortune, real }))),
    h("small", {}, notes.filter(Boolean).join(" ")),
  ];
}

/** @param {Session} session @param {Tip} tip @param {(path: number[][]) => void} plot @param {AbortSignal} until */
export function whatIf(session, tip, plot, until) {
  const { good } = tip.claim;
  const status = h("div", { role: "status" });
  const progress = (/** @type {number} */ day) => t("what_if.working", { day, last: session.days.length });
  let running = false;
  const imagine = async () => {
    fill(status, progress(tip.day));
    const council = await councilFor(session.state.pulse.council, until);
    while (!until.aborted) {
      /** @type {Imagined} */
      const { days, done } = await patiently(() =>
        call("POST", `${session.path}/days/${tip.day}/without/${tip.move}`, { council }),
      );
      plot([
        [tip.day - 1, prices(session, good)[tip.day - 1]],
        ...days.map((day) => [day.day, day.prices[good]]),
      ]);
      if (done) return fill(status, findings(session, days, council));
      fill(status, progress(days[days.length - 1].day));
    }
  };
  const start = async () => {
    if (running) return;
    running = true;
    await imagine().catch((error) => {
      fill(status);
      complain(error);
    });
    running = false;
  };
  return h(
    "div",
    { class: "what-if" },
    button("what-if", [h("i", { class: "dashes" }), t("what_if.button")], start, { class: "gold" }),
    status,
  );
}
