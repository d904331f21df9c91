// One saved game, as the server has it. It fires "change" and "pulse" events.

import { call, patiently, Refused } from "../lib/api.js";
import { recall, remember } from "../lib/memory.js";
import { pause, repeat } from "../lib/time.js";

const SPEECH_MILLISECONDS = 90;

export class Session extends EventTarget {
  /** Requests go one at a time, so that an old answer never replaces a newer one. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {State} state @param {PastDay[]} days @param {Desk} opening the desk on the first morning */
  constructor(state, days, opening) {
    super();
    this.state = state;
    this.days = days;
    this.opening = opening;
    /** The key under which the browser stores things about this game. */
    this.key = `${state.id}/${state.started}`;
  }

  /** @param {string} game */
  static async open(game) {
    const state = await call("GET /games/{game}", { game });
    const [days, opening] = await Promise.all([
      call("GET /games/{game}/days", { game }),
      call("GET /games/{game}/desks/{day}", { game, day: 1 }),
    ]);
    return new Session(state, days.slice(0, state.days_played), opening);
  }

  /**
   * Call any API route of this game.
   * @template {keyof Routes} R
   * @param {R} route
   * @param {Facts} [facts]
   * @param {unknown} [body]
   */
  call(route, facts, body) {
    return call(route, { game: this.state.id, ...facts }, body);
  }

  get tips() {
    return this.state.tips;
  }

  get desk() {
    return this.state.desk;
  }

  /** Something that the player began in this game and has not finished. @param {string} name */
  draft(name) {
    return recall(`draft/${this.key}/${name}`);
  }

  /** @param {string} name @param {unknown} draft null forgets it */
  keepDraft(name, draft) {
    remember(`draft/${this.key}/${name}`, draft);
  }

  /** What the mind that plays a creature can read. @param {string} [who] */
  reads(who = "") {
    return this.state.unlettered.includes(who) ? "nothing" : this.state.pulse.council.reads;
  }

  /** Follow the council's thinking, and whatever another window does. @param {AbortSignal} until */
  watch(until) {
    const busy = () =>
      Object.values(this.state.pulse.decided).includes(false) || this.state.pulse.council.stage === "opening";
    repeat(
      () => this.#check(),
      () => (busy() ? 600 : 1500),
      until,
    );
  }

  /** A move names the revision that it was made on, so sending it twice makes it once. @param {Move} move */
  make(move) {
    const { revision } = this.state;
    return this.#change(() => this.call("POST /games/{game}/moves", { revision }, { move }));
  }

  /** Resolves once it is answered, and shows the answer growing meanwhile. @param {Move} move @param {AbortSignal} until */
  async parley(move, until) {
    const { revision } = this.state;
    await this.#change(() => this.call("POST /games/{game}/moves", { revision, wait: "false" }, { move }));
    while (this.state.pulse.answering && !until.aborted) {
      await pause(SPEECH_MILLISECONDS);
      await patiently(() => this.#check());
    }
  }

  /** @param {number} index */
  takeBack(index) {
    const { revision } = this.state;
    return this.#change(() => this.call("DELETE /games/{game}/moves/{index}", { index, revision }));
  }

  /** @param {string} council */
  seat(council) {
    return this.#change(() => this.call("PUT /games/{game}/council", {}, { council }));
  }

  /**
   * End the day, retrying while the council thinks or the server is unreachable.
   * @param {AbortSignal} until
   */
  async endDay(until) {
    const { day } = this.desk;
    const end = () => this.call("PUT /games/{game}/days/{day}", { day });
    while (this.days.length < day && !until.aborted) {
      await patiently(async () => until.aborted || this.#change(end));
    }
    return this.days.at(day - 1);
  }

  #check() {
    return this.#inTurn(async () => {
      const pulse = await this.call("GET /games/{game}/pulse");
      if (pulse.revision !== this.state.revision) await this.#adopt(await this.call("GET /games/{game}"));
      else this.#feel(pulse);
    });
  }

  /** @param {() => Promise<State>} request */
  #change(request) {
    return this.#inTurn(async () => {
      try {
        await this.#adopt(await request());
      } catch (error) {
        if (error instanceof Refused && error.key === "problem.overtaken")
          await this.#adopt(await this.call("GET /games/{game}"));
        throw error;
      }
    });
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {State} state */
  async #adopt(state) {
    if (state.revision === this.state.revision) return this.#feel(state.pulse);
    if (state.days_played > this.days.length) {
      const later = await this.call("GET /games/{game}/days", { after: this.days.length });
      this.days = [...this.days, ...later].slice(0, state.days_played);
    }
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Pulse} pulse */
  #feel(pulse) {
    if (JSON.stringify(pulse) === JSON.stringify(this.state.pulse)) return;
    this.state.pulse = pulse;
    this.dispatchEvent(new Event("pulse"));
  }
}
