// Small pictures with their words. None relies on colour: a rise points up, and a fall down.

import { h, unseen } from "../lib/dom.js";
import { lower, number, t } from "../lib/words.js";
import { icon } from "./drawings.js";

/** @param {string} direction */
export function arrow(direction) {
  return h("i", { class: `arrow ${direction}`, "aria-hidden": true });
}

/** @param {string} good @param {number} [qty] */
export function goodToken(good, qty) {
  const name = lower(`good.${good}`);
  return h("span", { class: "token", title: name }, qty, icon(good), unseen(` ${name} `));
}

/** @param {Claim} claim */
export function claimToken({ good, direction }) {
  const words = lower(`claim.${direction}`, { good });
  return h("span", { class: "token", title: words }, icon(good), arrow(direction), unseen(words));
}

/** @param {number} amount */
export function pebbles(amount) {
  return h("span", { class: "token" }, number(amount), icon("pebble"), unseen(` ${lower("common.pebbles")}`));
}

/** @param {number} percent */
export function trend(percent) {
  if (!percent) return h("span", { class: "trend" }, lower("market.steady"));
  const direction = percent > 0 ? "up" : "down";
  return h(
    "span",
    { class: `trend ${direction}` },
    arrow(direction),
    unseen(percent > 0 ? "+" : "−"),
    t("common.percent", { amount: Math.abs(percent) }),
  );
}

/** A card of the legend deck, face up. @param {Claim} claim @param {Child} caption */
export function cardFace({ good, direction }, caption) {
  return h(
    "div",
    { class: `card-face ${direction}` },
    h("div", { class: "emblem" }, icon(good), arrow(direction)),
    h("strong", {}, caption),
  );
}
