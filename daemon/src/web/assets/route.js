// Where the page is. All of it lives in the address's fragment, so the back button and links work.

/**
 * @typedef {object} Route
 * @property {string} [root]
 * @property {string} [view] A list of the project's, or a tab of a symbol.
 * @property {string} [query]
 * @property {string} [filter]
 * @property {string} [file]
 * @property {string} [symbol] Its qualified name in `file`.
 * @property {string} [line] A line of the symbol, which tells overloads apart.
 * @property {string} [at] The line to mark.
 * @property {string} [folder]
 * @property {string} [loose] The map leaves out the folder's subfolders.
 * @property {string} [from] With `to`, the ends of the map's chosen arrow.
 * @property {string} [to]
 */

/**
 * @param {string} fragment
 * @returns {Route}
 */
export const parse = (fragment) => Object.fromEntries(new URLSearchParams(fragment.slice(1)));

export const current = () => parse(location.hash);

/**
 * A link to a view of the current project.
 * @param {Route} route
 */
export function link(route) {
  const entries = Object.entries({ root: current().root, ...route }).filter(([, value]) => value);
  return `#${new URLSearchParams(/** @type {string[][]} */ (entries)).toString().replaceAll("%2F", "/")}`;
}

/**
 * @param {string} file
 * @param {number} [marked]
 */
export const fileLink = (file, marked) => link({ file, at: marked?.toString() });

/** @param {import("./api.js").Target} target */
export const firstLine = (target) => parseInt(target.lines);

/**
 * A link to a symbol; for code outside any symbol, to its file.
 * @param {import("./api.js").Target} target
 * @param {{at?: number, view?: string}} [options]
 */
export function symbolLink(target, { at, view } = {}) {
  if (["module", "text", "file"].includes(target.kind)) return fileLink(target.file, at);
  const line = String(firstLine(target));
  return link({ file: target.file, symbol: target.qualified_name, view, line, at: at?.toString() });
}

/** @param {string} anchor `path#name`. A private name, as in `a.js#Cart.#total`, has the sign too. */
export function anchorLink(anchor) {
  const [file, ...name] = anchor.split("#");
  return link({ file, symbol: name.join("#") });
}
