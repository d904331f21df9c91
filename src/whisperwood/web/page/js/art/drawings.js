// The drawings in art/, fetched once and copied into the page, where their faces can change.

import { drawFace } from "./faces.js";

const FOLK = ["oona", "fenn", "bram", "pip", "moss", "magistrate", "patron", "caravan", "wick"];
const THINGS = ["honey", "berries", "firewood", "acorns", "mushrooms", "pebble"];

/** @type {Map<string, Element>} */
const originals = new Map();

export async function loadDrawings() {
  const load = async (/** @type {string} */ name) => {
    const source = await (await fetch(`/art/${name}.svg`)).text();
    originals.set(name, new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
  };
  await Promise.all([...FOLK, ...THINGS].map(load));
}

/** A whole figure. It is decoration: the words beside it say the same. @param {string} name */
export function figure(name, mood = "calm", className = "figure") {
  const original = originals.get(name) ?? /** @type {Element} */ (originals.get("pebble"));
  const drawing = /** @type {SVGSVGElement} */ (document.importNode(original, true));
  drawing.setAttribute("class", className);
  drawing.setAttribute("aria-hidden", "true");
  drawing.dataset.mood = mood;
  drawFace(drawing, mood);
  return drawing;
}

/** Head and shoulders. @param {string} name */
export function portrait(name, mood = "calm") {
  const drawing = figure(name, mood, "portrait");
  if (drawing.dataset.portrait) drawing.setAttribute("viewBox", drawing.dataset.portrait);
  return drawing;
}

/** A good or a pebble, the height of a line of text. @param {string} name */
export function icon(name) {
  return figure(name, "calm", "icon");
}
