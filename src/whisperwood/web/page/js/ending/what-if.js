// "Without your whisper": the game played again with the same luck, drawn as it grows.

import { total } from "../game/history.js";
import { councilName } from "../game/wording.js";
import { complain } from "../lib/alerts.js";
import { patiently } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { listed, t } from "../lib/words.js";

/** @param {Session} session @param {Imagined} imagined */
function findings(session, { days, missing }) {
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
    missing.length > 0 && t("what_if.other_council", { council: listed(missing.map(councilName)) }),
  ];
  return [
    h("p", {}, h("b", {}, t("what_if.result", { other: end.fortune, real }))),
    h("small", {}, notes.filter(Boolean).join(" ")),
  ];
}

/** @param {Session} session @param {Tip} tip @param {(days: ImaginedDay[]) => void} plot @param {AbortSignal} until */
export function whatIf(session, tip, plot, until) {
  const status = h("div", { role: "status" });
  const progress = (/** @type {number} */ day) => t("what_if.working", { day, last: session.days.length });
  let running = false;
  const imagine = async () => {
    fill(status, progress(tip.day));
    const council = session.state.pulse.council.name;
    while (!until.aborted) {
      const imagined = await patiently(() =>
        session.call(
          "POST /games/{game}/days/{day}/without/{move}",
          { day: tip.day, move: tip.move },
          { council },
        ),
      );
      const { days, done } = imagined;
      plot(days);
      if (done) return fill(status, findings(session, imagined));
      fill(status, progress(days.at(-1)?.day ?? tip.day));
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
    button("what-if", ["good" in tip.claim && h("i", { class: "dashes" }), t("what_if.button")], start, {
      class: "gold",
    }),
    status,
  );
}
