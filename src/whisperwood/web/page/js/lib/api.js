// Talking to the game's own server.

import { showOffline } from "./alerts.js";
import { pause } from "./time.js";

export class Offline extends Error {}

/** The server said no. `key` and `facts` word the reason in the player's language. */
export class Refused extends Error {
  /** @param {{key: string, facts: Facts, message: string}} reason */
  constructor(reason) {
    super(reason.message);
    this.key = reason.key;
    this.facts = reason.facts;
  }
}

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Facts} [facts] fill the route's blanks, and the rest go in the query
 * @param {unknown} [body]
 * @returns {Promise<Routes[R]>}
 */
export async function call(route, facts = {}, body = undefined) {
  const [method, pattern] = route.split(" ");
  const query = new URLSearchParams(
    Object.entries(facts).flatMap(([name, value]) =>
      value === undefined || pattern.includes(`{${name}}`) ? [] : [[name, String(value)]],
    ),
  );
  const filled = pattern.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(facts[name])));
  const path = query.size ? `${filled}?${query}` : filled;
  const sent = body ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : {};
  let [response, text] = [new Response(), ""];
  try {
    response = await fetch(`/api${path}`, { method, ...sent });
    text = await response.text();
  } catch {
    showOffline(true);
    throw new Offline();
  }
  showOffline(false);
  if (response.status >= 500) throw new Refused({ key: "problem.server", facts: {}, message: text });
  if (!response.ok) throw new Refused(JSON.parse(text));
  return JSON.parse(text);
}

/** For what is safe to repeat: try until the server is back. @template T @param {() => Promise<T>} attempt */
export async function patiently(attempt) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Offline)) throw error;
      await pause(700);
    }
  }
}

/** @param {unknown} error @returns {{refusal: {key: string, facts?: Facts}}} */
export function asRefusal(error) {
  if (error instanceof Offline) return { refusal: { key: "slip.offline" } };
  if (error instanceof Refused) return { refusal: error };
  throw error;
}
