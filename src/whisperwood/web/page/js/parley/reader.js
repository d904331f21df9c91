// Asking the server how a model reads the player's words, while they are being typed.

import { asRefusal } from "../lib/api.js";
import { pause } from "../lib/time.js";

const PAUSE_MILLISECONDS = 250;

/** @typedef {Hearing | {refusal: {key: string, facts?: Facts}}} Result */

/** At most one request is under way, and an answer about words that have changed since is dropped. */
export class Reader {
  /** The answer for the move that is wanted now, once it has come. @type {Result | null} */
  result = null;
  /** @type {Move | null} */
  #move = null;
  #key = "";
  /** @type {Promise<void> | null} */
  #asking = null;
  #hurried = "";

  /** @param {Session} session @param {() => void} arrived */
  constructor(session, arrived) {
    this.session = session;
    this.arrived = arrived;
  }

  get busy() {
    return Boolean(this.#move && !this.result);
  }

  /** Whether the result is a reading, and not a refusal or a failure. */
  get understood() {
    return Boolean(this.result && "hearers" in this.result && this.result.hearers.every((it) => it.reading));
  }

  /** Have `move` read once the typing pauses. A model is given no labels, so they do not count. @param {Move | null} move */
  want(move) {
    const { revision, pulse } = this.session.state;
    const key = move ? JSON.stringify([move.to, move.words, revision, pulse.council.stage]) : "";
    this.#move = move;
    if (key === this.#key) return;
    [this.#key, this.result] = [key, null];
    this.#start();
  }

  /** Wait for the reading, trying again if it had failed. Says whether the words are still the same. */
  async settle() {
    const key = this.#key;
    this.#hurried = key;
    if (!this.understood) this.result = null;
    await this.#start();
    return key === this.#key;
  }

  #start() {
    // It starts a moment later, so that words which are to be said at once need not wait for a pause.
    this.#asking ??= Promise.resolve().then(async () => {
      try {
        while (this.busy) await this.#ask();
      } finally {
        this.#asking = null;
      }
    });
    return this.#asking;
  }

  async #ask() {
    const [key, move] = [this.#key, this.#move];
    if (key !== this.#hurried) await pause(PAUSE_MILLISECONDS);
    if (key !== this.#key) return;
    this.#hurried = key;
    const result = await this.session.call("POST /games/{game}/reading", {}, { move }).catch(asRefusal);
    if (key !== this.#key || ("waiting" in result && result.waiting)) return;
    this.result = result;
    this.arrived();
  }
}
