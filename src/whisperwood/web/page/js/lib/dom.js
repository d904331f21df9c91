// Building elements. Strings always become text nodes, so nothing a player or a model wrote can be markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Children} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child[]} children */
function nodes(children) {
  const leaves = /** @type {Leaf[]} */ (/** @type {unknown[]} */ (children).flat(Infinity));
  return leaves.flatMap((leaf) => (leaf || leaf === 0 ? [leaf instanceof Node ? leaf : String(leaf)] : []));
}

/**
 * `onclick` adds a listener and `--x` sets a style variable; false and null leave an attribute out.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, `${value}`);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function s(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Focus stays on the control with the same `data-key`, for keyboard players. @param {Element} parent @param {() => void} change */
function keepingFocus(parent, change) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  change();
  if (focused) focusOn(focused, parent);
}

/** Replace what `parent` holds. @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  keepingFocus(parent, () => parent.replaceChildren(...nodes(children)));
}

/** @param {ParentNode} old @param {ParentNode} fresh */
function merge(old, fresh) {
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  if (olds.length !== freshes.length) return old.replaceChildren(...freshes);
  for (const [place, node] of freshes.entries()) {
    const was = olds[place];
    if (!was.cloneNode().isEqualNode(node.cloneNode())) was.replaceWith(node);
    else if (was instanceof Element && node instanceof Element) merge(was, node);
  }
}

/**
 * Like `fill`, for what is redrawn while the player is clicking: a button replaced in mid-click loses the click.
 * An unchanged element keeps its old listeners, so they must not depend on when they were made.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function touchUp(parent, ...children) {
  keepingFocus(parent, () => merge(parent, h("div", {}, children)));
}

/** Says whether the control took the focus, which a hidden one cannot. @param {string} key @param {ParentNode} [within] */
export function focusOn(key, within = document) {
  const control = within.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!(control instanceof HTMLElement && control.checkVisibility())) return false;
  control.focus({ preventScroll: true });
  return control === document.activeElement;
}

/** Focus the first of these controls that can take it, and show it to a keyboard player. @param {string[]} keys */
export function focusFirst(...keys) {
  const within = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (keys.some((key) => focusOn(key, within)))
    document.querySelector(":focus-visible")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** False on a touch screen, where focusing a text box raises a keyboard over half of the page. */
export function hasKeyboard() {
  return !matchMedia("(pointer: coarse)").matches;
}

/** One of the elements in index.html. @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} key
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(key, label, onclick, attributes = {}) {
  return h("button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

/** Words for screen readers alone. @param {Child} words */
export function unseen(words) {
  return h("span", { class: "unseen" }, words);
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
