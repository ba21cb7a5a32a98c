// Building elements. Strings become text nodes and never markup, so source text stays text.

/**
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Leaf[] | Leaf[][]} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes
 * @typedef {Record<string, (event: Event) => void>} Listeners
 */

/** @type {WeakMap<EventTarget, Listeners>} */
const listeners = new WeakMap();

/** @param {EventTarget} element */
export const listenersOf = (element) => listeners.get(element) ?? {};

/** @param {Event} event */
const dispatch = (event) => listenersOf(/** @type {EventTarget} */ (event.currentTarget))[event.type]?.(event);

/**
 * Replaces an element's listeners. A drawing's listeners can end up on the elements of an earlier one, so they must
 * find their element through the event.
 * @param {Element} element
 * @param {Listeners} byEvent
 */
export function setListeners(element, byEvent) {
  listeners.set(element, byEvent);
  for (const name of Object.keys(byEvent)) element.addEventListener(name, dispatch);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") setListeners(element, { ...listenersOf(element), [name]: value });
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children.flat(2)) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @param {string} title
 * @param {Child} aside Goes at the far end of the heading.
 * @param {Child[]} body
 */
export function panel(title, aside, ...body) {
  const heading = html("div", { class: "heading" }, html("h2", {}, title), html("span", {}, aside));
  return html("section", { class: "panel", "data-key": title, "aria-label": title }, heading, ...body);
}

/**
 * @param {Child} title
 * @param {Child[]} details
 */
export const pageTitle = (title, ...details) => html("div", { class: "title" }, html("h1", {}, title), ...details);

/** @param {Child[]} content */
export const muted = (...content) => html("span", { class: "muted" }, ...content);

/** @param {string} kind */
export const badge = (kind) => html("span", { class: "badge", "data-kind": kind }, kind);

/** @param {string} text */
export const remark = (text) => html("p", { class: "remark" }, text);

/** @param {string} text */
export const warning = (text) => html("p", { class: "warning" }, text);

/** @param {{warnings?: string[]}} answer */
export const warnings = (answer) => (answer.warnings ?? []).map(warning);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} path */
export const baseName = (path) => path.split(/[\\/]/).pop() || path;

/** @param {import("./api.js").Target} target */
export const label = (target) => (target.kind === "module" ? "(top level)" : target.qualified_name);

/** @param {number} seconds Since 1970. */
export function ago(seconds) {
  const elapsed = Date.now() / 1000 - seconds;
  const units = /** @type {const} */ ([["day", 86400], ["hour", 3600], ["minute", 60]]);
  const unit = units.find(([, length]) => elapsed >= length);
  return unit ? `${counted(Math.floor(elapsed / unit[1]), unit[0])} ago` : "just now";
}
