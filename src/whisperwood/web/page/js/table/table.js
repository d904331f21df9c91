// The screen that a game is played on: the wood above, and the ledger on the table below.

import { backdrop, motes } from "../art/backdrop.js";
import { eventful } from "../evening/beats.js";
import { playEvening } from "../evening/evening.js";
import { inQuestion, total } from "../game/history.js";
import { complain } from "../lib/alerts.js";
import { fill, focusFirst, h, touchUp, unseen } from "../lib/dom.js";
import { pause } from "../lib/time.js";
import { t } from "../lib/words.js";
import { Slips } from "../slips/slip.js";
import { guide, pointAt } from "../story/guide.js";
import { foreseenCard } from "./card.js";
import { hud } from "./hud.js";
import { listenForKeys } from "./keys.js";
import { leaf } from "./leaf.js";
import { market } from "./market.js";
import { notices } from "./notices.js";
import { plan } from "./plan.js";
import { chapterTitle, showThinking, stalls } from "./wood.js";

// Autoplay waits this long on each day, and this much more for each character spoken.
const AUTOPLAY_PAUSE = 1400;
const READING_PACE = 25;

export class Table {
  /** What the ledger's right-hand page is open at. Day 0 is always the latest. */
  bookmark = { tab: "price", good: "honey", who: "fenn", day: 0 };
  /** Set while the Patron waits for the day to end, and aborted to stop waiting. @type {AbortController | null} */
  waiting = null;
  autoplay = false;
  /** Counts the starts of autoplay, so that only the latest goes on. */
  #runs = 0;

  /**
   * @param {Session} session
   * @param {AbortSignal} leaving
   * @param {Element} [slider] makes this a replay, in which nothing can be changed
   */
  constructor(session, leaving, slider) {
    this.session = session;
    this.leaving = leaving;
    this.slider = slider;
    this.desk = session.desk;
    this.days = session.days;
    this.bookmark.good = this.desk.foresight?.good ?? this.bookmark.good;
    this.slips = new Slips(this);
    const region = (/** @type {string} */ name) =>
      h("section", { class: name, "aria-label": t(`region.${name}`) });
    this.parts = {
      hud: h("header", { class: "hud" }),
      stalls: h("div", { class: "stalls" }),
      notices: h("section", {
        class: "notices",
        "aria-label": t("region.notices"),
        "aria-live": "polite",
        tabindex: -1,
        "data-key": "notices",
      }),
      card: region("foreseen"),
      market: region("market"),
      leaf: region("leaf"),
      plan: region("plan"),
    };
    const { parts } = this;
    this.element = h(
      "div",
      { class: "table" },
      parts.hud,
      h(
        "main",
        {},
        h("h1", {}, unseen("Whisperwood")),
        h("section", { class: "wood", "aria-label": t("region.wood") }, backdrop(), motes(), parts.stalls),
        slider ?? parts.notices,
        h("div", { class: "desk" }, parts.card, parts.market, parts.leaf, parts.plan, this.slips.element),
      ),
    );
  }

  get live() {
    return !this.slider && !this.desk.outcome;
  }

  /** Whether any trade or scheme can be made. */
  get open() {
    return this.live && this.desk.day > this.desk.frozen_until;
  }

  get tips() {
    return this.session.tips;
  }

  /** @param {{desk: Desk, days: PastDay[]}} scene */
  draw({ desk, days } = this.session) {
    const dawned = days.length !== this.days.length;
    [this.desk, this.days] = [desk, days];
    if (dawned) this.bookmark = { ...this.bookmark, day: 0, good: inQuestion(this, this.bookmark.good) };
    this.element.dataset.season = desk.season;
    this.element.dataset.day = String(desk.day);
    this.parts.stalls.classList.toggle("fresh", dawned);
    fill(this.parts.stalls, stalls(this));
    fill(this.parts.card, foreseenCard(this));
    const wick = guide(this);
    fill(this.parts.notices, wick, this.slider ? null : notices(this, Boolean(wick)));
    this.show({});
    this.drawThinking();
  }

  /** Turn the ledger to another page. @param {Partial<Table["bookmark"]>} page */
  show(page) {
    if (Object.keys(page).length) this.slips.close();
    Object.assign(this.bookmark, page);
    fill(this.parts.market, market(this));
    fill(this.parts.leaf, leaf(this));
    pointAt(this);
    if (page.tab) this.parts.leaf.scrollIntoView({ block: "nearest" });
  }

  drawThinking() {
    touchUp(this.parts.hud, hud(this));
    touchUp(this.parts.plan, plan(this));
    showThinking(this);
    pointAt(this);
  }

  /** @param {number} [through] the last day to end, when there are several */
  async endDay(through = this.desk.day) {
    if (this.waiting || !this.live) return;
    this.slips.close();
    this.waiting = new AbortController();
    const until = AbortSignal.any([this.leaving, this.waiting.signal]);
    this.drawThinking();
    try {
      let day = await this.session.endDay(until);
      while (day && day.day < through && this.live && !eventful(day)) day = await this.session.endDay(until);
      if (day && !this.autoplay && !this.leaving.aborted) this.dusk(day);
    } catch (error) {
      this.autoplay = false;
      complain(error);
    } finally {
      this.waiting = null;
      this.drawThinking();
    }
  }

  /** @param {PastDay} day */
  async dusk(day) {
    await playEvening(this, day);
    if (this.leaving.aborted) return;
    if (this.desk.outcome && !this.slider) location.hash = `#/ending/${this.session.state.id}`;
    else this.#dawn(day);
  }

  /**
   * Focus the morning's news and not the end-day button, so that an extra Enter cannot end another day.
   * @param {PastDay} eve
   */
  #dawn(eve) {
    if (eve.day !== this.days.length || this.slider) return;
    focusFirst("lesson", "notices");
    scrollTo(0, 0);
    if (eve.season !== this.desk.season) this.parts.stalls.after(chapterTitle(this.desk.season));
  }

  async toggleAutoplay() {
    this.autoplay = !this.autoplay;
    this.drawThinking();
    const run = ++this.#runs;
    while (this.autoplay && this.#runs === run && this.live && !this.leaving.aborted) {
      const busy = this.slips.isOpen || document.hidden || document.querySelector("dialog[open]");
      if (!busy) await this.endDay();
      const said = busy ? 0 : total(Object.values(this.days.at(-1)?.voices ?? {}), ({ say }) => say.length);
      await pause(AUTOPLAY_PAUSE + READING_PACE * said);
    }
  }
}

/** @param {Session} session @param {AbortSignal} leaving */
export function playScreen(session, leaving) {
  const table = new Table(session, leaving);
  let council = session.state.pulse.council.name;
  session.addEventListener("change", () => {
    // An open slip was worded for the day and the council that it was opened with.
    const now = session.state.pulse.council.name;
    if (session.days.length !== table.days.length || council !== now) table.slips.close();
    council = now;
    table.draw();
    table.slips.refresh();
  });
  session.addEventListener("pulse", () => table.drawThinking());
  session.watch(leaving);
  listenForKeys(table);
  table.draw();
  // This waits until the screen is shown, since showing it closes any dialog.
  setTimeout(() => leaving.aborted || table.slips.resume());
  return table.element;
}
