// Building elements. Strings become text nodes and never markup, so source text stays text.

/**
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Leaf[] | Leaf[][]} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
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
 * @param {Child} title
 * @param {Child} aside Goes at the far end of the heading.
 * @param {Child[]} body
 */
export const panel = (title, aside, ...body) =>
  html("section", { class: "panel" }, html("div", { class: "heading" }, html("h2", {}, title), html("span", {}, aside)), ...body);

/** @param {string} kind */
export const badge = (kind) => html("span", { class: "badge", "data-kind": kind }, kind);

/** @param {string} text */
export const remark = (text) => html("p", { class: "remark" }, text);

/** @param {{warnings?: string[]}} answer */
export const warnings = (answer) => (answer.warnings ?? []).map((text) => html("p", { class: "warning" }, text));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} path */
export const baseName = (path) => path.split(/[\\/]/).pop() || path;

/** @param {import("./api.js").Brief} brief */
export const label = (brief) => (brief.kind === "module" ? "(top level)" : brief.qualified_name);

/** @param {number} seconds Since 1970. */
export function ago(seconds) {
  const elapsed = Date.now() / 1000 - seconds;
  const units = /** @type {const} */ ([["day", 86400], ["hour", 3600], ["minute", 60]]);
  const unit = units.find(([, length]) => elapsed >= length);
  return unit ? `${counted(Math.floor(elapsed / unit[1]), unit[0])} ago` : "just now";
}

/**
 * Rows under the path of their file.
 * @template {{file: string}} R
 * @param {R[]} rows
 * @param {(row: R) => Child} draw
 */
export function byFile(rows, draw) {
  const files = [...new Set(rows.map((row) => row.file))];
  return files.map((file) =>
    html("div", { class: "group" }, html("div", { class: "path" }, file), ...rows.filter((row) => row.file === file).map(draw)));
}
