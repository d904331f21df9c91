// One saved game, as the server has it. It announces "change" and "pulse".

import { call, get, patiently, Refused } from "../lib/api.js";
import { repeat } from "../lib/time.js";

export class Session extends EventTarget {
  /** Requests go one at a time, so that an old answer never replaces a newer one. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {State} state @param {PastDay[]} days @param {Desk} opening the desk on the first morning */
  constructor(state, days, opening) {
    super();
    this.state = state;
    this.days = days;
    this.opening = opening;
    this.path = `/games/${state.id}`;
    /** Names this game in the browser's memory. */
    this.key = `${state.id}/${state.started}`;
  }

  /** @param {string} id */
  static async open(id) {
    const path = `/games/${encodeURIComponent(id)}`;
    const state = await get(path);
    const [days, opening] = await Promise.all([get(`${path}/days`), get(`${path}/desks/1`)]);
    return new Session(state, days.slice(0, state.days_played), opening);
  }

  get desk() {
    return this.state.desk;
  }

  /** Follow the council's thinking, and whatever another window does. @param {AbortSignal} until */
  watch(until) {
    const busy = () =>
      Object.values(this.state.pulse.decided).includes(false) || this.state.pulse.council.stage === "opening";
    const check = async () => {
      /** @type {Pulse} */
      const pulse = await get(`${this.path}/pulse`);
      if (pulse.revision !== this.state.revision) await this.#adopt(await get(this.path));
      else this.#feel(pulse);
    };
    repeat(
      () => this.#inTurn(check),
      () => (busy() ? 600 : 1500),
      until,
    );
  }

  /** A move names the revision that it was made on, so sending it twice makes it once. @param {Move} move */
  make(move) {
    return this.#change("POST", `/moves?revision=${this.state.revision}`, { move });
  }

  /** @param {number} index */
  takeBack(index) {
    return this.#change("DELETE", `/moves/${index}?revision=${this.state.revision}`);
  }

  /** @param {string} council */
  seat(council) {
    return this.#change("PUT", "/council", { council });
  }

  /** Waits for the council, and for a lost connection. @param {AbortSignal} until */
  async endDay(until) {
    const { day } = this.desk;
    while (this.days.length < day && !until.aborted) {
      await patiently(async () => until.aborted || this.#change("PUT", `/days/${day}`));
    }
    return this.days.at(day - 1);
  }

  /** @param {string} method @param {string} path @param {unknown} [body] */
  #change(method, path, body) {
    return this.#inTurn(async () => {
      try {
        await this.#adopt(await call(method, this.path + path, body));
      } catch (error) {
        if (error instanceof Refused && error.key === "problem.overtaken")
          await this.#adopt(await get(this.path));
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
      const later = await get(`${this.path}/days?after=${this.days.length}`);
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
