// Tabs, choices and dials, which work from the keyboard as the platform's own do.

import { button, focusOn, h } from "./dom.js";
import { t } from "./words.js";

const LARGEST = 10_000;

/**
 * @param {string} name
 * @param {By<string>} labels
 * @param {string} current
 * @param {(tab: string) => void} choose
 */
export function tabs(name, labels, current, choose) {
  const keys = Object.keys(labels);
  const step = (/** @type {KeyboardEvent} */ event) => {
    const by = { ArrowLeft: keys.length - 1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const next = keys[(keys.indexOf(current) + by) % keys.length];
    choose(next);
    focusOn(`${name}-${next}`);
  };
  const tab = (/** @type {string} */ key) =>
    button(`${name}-${key}`, labels[key], () => choose(key), {
      role: "tab",
      "aria-selected": key === current,
      tabindex: key === current ? 0 : -1,
    });
  return h("div", { class: "tabs", role: "tablist", onkeydown: step }, keys.map(tab));
}

/**
 * One radio button, dressed as a chip.
 * @param {string} group
 * @param {string} value
 * @param {boolean} checked
 * @param {Child} label
 * @param {() => unknown} onchange
 */
export function choice(group, value, checked, label, onchange) {
  return h(
    "label",
    { class: "choice" },
    h("input", { type: "radio", name: group, value, checked, onchange, "data-key": `${group}-${value}` }),
    h("span", {}, label),
  );
}

/** @param {string} legend @param {string} className @param {Child[]} choices */
export function choices(legend, className, ...choices) {
  return h("div", { class: `choices ${className}`, role: "radiogroup", "aria-label": legend }, ...choices);
}

/**
 * A slider with a box beside it. The box takes values beyond the slider, which the rules may then refuse.
 * @param {string} key
 * @param {string} label
 * @param {{min: number, max: number, value: number, step?: number}} range
 * @param {(value: number) => unknown} change
 */
export function dial(key, label, range, change) {
  const set = (/** @type {number} */ value) => {
    box.value = slider.value = String(value);
  };
  const slider = h("input", {
    type: "range",
    ...range,
    tabindex: -1,
    "aria-hidden": true,
    oninput: () => {
      box.value = slider.value;
      change(slider.valueAsNumber);
    },
  });
  const box = h("input", {
    type: "number",
    id: `dial-${key}`,
    "data-key": key,
    required: true,
    step: range.step ? "any" : 1,
    min: Math.min(1, range.min),
    max: Math.max(LARGEST, range.max),
    value: range.value,
    oninput: () => {
      slider.value = box.value;
      change(box.valueAsNumber);
    },
  });
  return { set, element: h("div", { class: "dial" }, h("label", { for: box.id }, label), slider, box) };
}

/** @param {number} day @param {number} last @param {(day: number) => void} choose */
export function dayStepper(day, last, choose) {
  const arrow = (/** @type {string} */ key, /** @type {string} */ sign, /** @type {number} */ to) =>
    button(key, sign, () => to >= 1 && to <= last && choose(to), {
      "aria-label": t(`common.${key}`),
      "aria-disabled": to < 1 || to > last,
    });
  return h(
    "div",
    { class: "stepper" },
    arrow("earlier", "‹", day - 1),
    t("common.day", { day }),
    arrow("later", "›", day + 1),
  );
}

/** A click handler that ignores the second click of a double click. @param {() => unknown} act */
export function single(act) {
  return (/** @type {MouseEvent} */ event) => event.detail > 1 || act();
}

/**
 * A box for the player's own words. `hint` is where their reading is shown.
 * @param {HTMLElement} hint
 * @param {import("./dom.js").Attributes} attributes
 */
export function wordsInput(hint, attributes) {
  return h("input", {
    type: "text",
    "data-key": "words",
    "aria-label": t("slip.words"),
    "aria-describedby": hint.id,
    autocomplete: "off",
    // An Enter that is held down must not accept a reading the moment that it comes.
    onkeydown: (event) => event.key === "Enter" && event.repeat && event.preventDefault(),
    ...attributes,
  });
}
