// The slip of paper on which a move is filled in, previewed and signed.

import { asRefusal, Offline } from "../lib/api.js";
import { button, fill, focusFirst, h, hasKeyboard, touchUp } from "../lib/dom.js";
import { explained } from "../lib/terms.js";
import { t } from "../lib/words.js";
import { openParley } from "../parley/scene.js";
import { taught } from "../story/guide.js";
import { ally } from "./ally.js";
import { bribe } from "./bribe.js";
import { lend } from "./lend.js";
import { context, outlook } from "./outlook.js";
import { spring } from "./spring.js";
import { trade } from "./trade.js";
import { whisper } from "./whisper.js";

/**
 * A form's fields change `move` in place, and then call `changed`.
 * @typedef {ReturnType<typeof import("./words.js").wordsBox>} WordsBox
 * @typedef {{title: string, picker?: Child, fields: Child, move: Move, words?: WordsBox, about: (seen: Preview) => string}} Form
 * @typedef {(table: Table, wish: Move, changed: () => void) => Promise<Form> | Form} FormMaker
 * @type {By<FormMaker>}
 */
const FORMS = { buy: trade, sell: trade, short: trade, cover: trade, whisper, lend, bribe, ally, spring };

export class Slips {
  /** @type {Form | null} */
  #form = null;
  #opener = "";
  /** Count the openings and the previews, so that a slow answer to an older one is dropped. */
  #asked = { form: 0, preview: 0 };
  #signing = false;
  /** If a move got no response, how many moves there were before it. If there are more now, it arrived. */
  #unanswered = Infinity;
  #outlook = h("div", { "aria-live": "polite" });
  #context = h("div", { class: "context" });
  #about = h("p", { class: "about" });
  #sign = h("button", { class: "gold", "data-key": "sign" });

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.element = h("form", {
      class: "slip paper",
      hidden: true,
      novalidate: true,
      onsubmit: (event) => this.#submit(event),
    });
  }

  get isOpen() {
    return this.#form !== null;
  }

  /** Whatever `wish` leaves out gets a sensible default. @param {Move} wish */
  async open(wish, { keepFocus = false } = {}) {
    const { table } = this;
    if (table.waiting && !table.autoplay) return;
    if (wish.move === "parley") {
      this.close();
      return openParley(table, taught(table, wish));
    }
    if (!keepFocus) this.#opener = document.activeElement?.getAttribute("data-key") ?? "";
    const asked = ++this.#asked.form;
    const form = await FORMS[wish.move](table, this.#withWords(taught(table, wish)), () => this.refresh());
    if (asked !== this.#asked.form) return;
    // A slip that is turned to another creature takes its words along.
    if (keepFocus) this.#forgetWords();
    this.#form = form;
    this.#unanswered = Infinity;
    if (wish.to && wish.to !== "magistrate") table.bookmark.who = wish.to;
    if (wish.good && !wish.to) table.bookmark.good = wish.good;
    fill(this.#sign, t(`sign.${wish.move}`));
    for (const part of [this.#outlook, this.#context, this.#about]) fill(part);
    const discard = () => {
      this.#forgetWords();
      this.close();
    };
    const cancel = button("cancel", t("slip.cancel"), discard, { class: "link" });
    fill(
      this.element,
      h("header", {}, h("h2", {}, form.title), form.picker),
      h("div", { class: "fields" }, form.fields),
      h("div", { class: "outlook" }, this.#outlook, this.#context, this.#about),
      h("footer", {}, this.#sign, cancel),
    );
    this.element.setAttribute("aria-label", form.title);
    this.#uncover(false);
    // Whoever opens a whisper may start typing, and a space on the button would sign it.
    if (!keepFocus) focusFirst(hasKeyboard() ? "words" : "sign", "sign");
    await this.refresh();
  }

  /** Take up a slip or a parley that a reload interrupted. */
  resume() {
    const { session, live } = this.table;
    const [slip, parley] = [session.draft("slip"), session.draft("parley")];
    const to = session.state.pulse.answering?.to ?? (parley?.day === session.desk.day && parley.who);
    if (live && to) this.open({ move: "parley", to });
    else if (live && slip?.revision === session.state.revision) this.open(slip.move);
  }

  close() {
    this.#asked.form++;
    if (!this.#form) return;
    const focused = this.element.contains(document.activeElement);
    this.#form = null;
    this.table.session.keepDraft("slip", null);
    this.#uncover(true);
    if (focused) focusFirst(this.#opener, "plan");
  }

  async refresh() {
    const form = this.#form;
    if (!form || this.#signing) return;
    const { session } = this.table;
    if (session.state.moves.length > this.#unanswered) return this.close();
    const asked = ++this.#asked.preview;
    const mistake = this.#mistake();
    const { move, to, good, claim, words } = form.move;
    if (!mistake) session.keepDraft("slip", { revision: session.state.revision, move: form.move });
    if (claim) session.keepDraft(`${move}-${to}`, words ? { good, claim, words } : null);
    const answer =
      mistake ?? (await session.call("POST /games/{game}/preview", {}, { move: form.move }).catch(asRefusal));
    if (asked !== this.#asked.preview || form !== this.#form) return;
    this.#sign.setAttribute("aria-disabled", String("refusal" in answer));
    fill(this.#context, context(this.table, form.move));
    fill(this.#about, "preview" in answer && explained(form.about(answer.preview)));
    if ("refusal" in answer) this.#refuse(answer.refusal);
    else touchUp(this.#outlook, outlook(session, form.move, answer.preview, form.words?.deaf()));
  }

  /** @param {SubmitEvent} event */
  async #submit(event) {
    event.preventDefault();
    if (!this.#form || this.#signing || this.#mistake()) return;
    if (this.#form.words && !this.#form.words.shown()) return;
    this.#signing = true;
    const form = this.#form;
    try {
      await this.table.session.make(form.move);
      this.#forgetWords(form);
      if (form === this.#form) this.close();
      focusFirst("lesson");
    } catch (error) {
      const made = this.table.session.state.moves.length;
      if (error instanceof Offline) this.#unanswered = Math.min(this.#unanswered, made);
      if (made > this.#unanswered) this.close();
      else this.#refuse(asRefusal(error).refusal);
    } finally {
      this.#signing = false;
    }
  }

  /** The refusal to show if a number box is empty or out of bounds. */
  #mistake() {
    const box = this.element.querySelector(/** @type {"input"} */ ("input:invalid"));
    return (
      box && {
        refusal: {
          key: box.step === "1" ? "problem.whole_number" : "problem.number",
          facts: { low: Number(box.min), high: Number(box.max) },
        },
      }
    );
  }

  /** @param {{key: string, facts?: Facts}} reason */
  #refuse({ key, facts }) {
    fill(
      this.#outlook,
      h("p", { class: "refusal" }, h("b", {}, t("slip.refused")), " ", explained(t(key, facts))),
    );
  }

  /** What lies under the slip must be out of the keyboard's reach as well. @param {boolean} uncovered */
  #uncover(uncovered) {
    const { leaf, plan } = this.table.parts;
    this.element.hidden = uncovered;
    leaf.inert = plan.inert = !uncovered;
    this.table.show({});
  }

  /**
   * Restore the words of a slip that was closed unsigned, unless `wish` is about something else.
   * @param {Move} wish
   */
  #withWords(wish) {
    const left = this.table.session.draft(`${wish.move}-${wish.to}`);
    const fits = left && (wish.claim ? wish.good === left.good && wish.claim === left.claim : !wish.purpose);
    return fits ? { ...left, ...wish, words: wish.words || left.words } : wish;
  }

  #forgetWords(form = this.#form) {
    if (form) this.table.session.keepDraft(`${form.move.move}-${form.move.to}`, null);
  }
}
