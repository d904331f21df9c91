// The slip of paper on which a move is filled in, previewed and signed.

import { asRefusal, Offline } from "../lib/api.js";
import { button, fill, focusOn, h, touchUp } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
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
 * @typedef {{title: string, picker?: Child, fields: Child, move: Move, about: (seen: Preview) => string}} Form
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
  /** How many moves stood when this one was sent and no answer came. If there are more now, it did arrive. */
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
    const form = await FORMS[wish.move](table, taught(table, wish), () => this.refresh());
    if (asked !== this.#asked.form) return;
    this.#form = form;
    this.#unanswered = Infinity;
    if (wish.to && wish.to !== "magistrate") table.bookmark.who = wish.to;
    if (wish.good && !wish.to) table.bookmark.good = wish.good;
    fill(this.#sign, t(`sign.${wish.move}`));
    for (const part of [this.#outlook, this.#context, this.#about]) fill(part);
    const cancel = button("cancel", t("slip.cancel"), () => this.close(), { class: "link" });
    fill(
      this.element,
      h("header", {}, h("h2", {}, form.title), form.picker),
      h("div", { class: "fields" }, form.fields),
      h("div", { class: "outlook" }, this.#outlook, this.#context, this.#about),
      h("footer", {}, this.#sign, cancel),
    );
    this.element.setAttribute("aria-label", form.title);
    this.#uncover(false);
    if (!keepFocus) this.#sign.focus({ preventScroll: true });
    await this.refresh();
  }

  /** Take up a slip or a parley that a reload interrupted. */
  resume() {
    const [draft, { answering }] = [recall("draft"), this.table.session.state.pulse];
    if (answering) this.open({ move: "parley", to: answering.to });
    if (draft?.at === this.#place() && this.table.live) this.open(draft.move);
  }

  close() {
    this.#asked.form++;
    if (!this.#form) return;
    const focused = this.element.contains(document.activeElement);
    this.#form = null;
    remember("draft", null);
    this.#uncover(true);
    if (focused && !focusOn(this.#opener)) focusOn("plan");
  }

  async refresh() {
    const form = this.#form;
    if (!form || this.#signing) return;
    const { session } = this.table;
    if (session.state.moves.length > this.#unanswered) return this.close();
    const asked = ++this.#asked.preview;
    const mistake = this.#mistake();
    if (!mistake) remember("draft", { at: this.#place(), move: form.move });
    const answer =
      mistake ?? (await session.call("POST /games/{game}/preview", {}, { move: form.move }).catch(asRefusal));
    if (asked !== this.#asked.preview || form !== this.#form) return;
    this.#sign.setAttribute("aria-disabled", String("refusal" in answer));
    fill(this.#context, context(this.table, form.move));
    fill(this.#about, "preview" in answer && explained(form.about(answer.preview)));
    if ("refusal" in answer) this.#refuse(answer.refusal);
    else touchUp(this.#outlook, outlook(session, form.move, answer.preview));
  }

  /** @param {SubmitEvent} event */
  async #submit(event) {
    event.preventDefault();
    if (!this.#form || this.#signing || this.#mistake()) return;
    this.#signing = true;
    const form = this.#form;
    try {
      await this.table.session.make(form.move);
      if (form === this.#form) this.close();
      focusOn("lesson");
    } catch (error) {
      const made = this.table.session.state.moves.length;
      if (error instanceof Offline) this.#unanswered = Math.min(this.#unanswered, made);
      if (made > this.#unanswered) this.close();
      else this.#refuse(asRefusal(error).refusal);
    } finally {
      this.#signing = false;
    }
  }

  /** A box that is empty or out of bounds, in the browser's own words. */
  #mistake() {
    const box = this.element.querySelector(/** @type {"input"} */ ("input:invalid"));
    return box && { refusal: { key: "problem.plain", facts: { message: box.validationMessage } } };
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

  #place() {
    return `${this.table.session.key}/${this.table.session.state.revision}`;
  }
}
