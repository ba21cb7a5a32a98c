// Where the page is. All of it lives in the address's fragment, so the back button and links work.

/**
 * @typedef {object} Route
 * @property {string} [root]
 * @property {string} [query]
 * @property {string} [symbol] `path#name`, which survives edits.
 * @property {string} [line] Tells overloads apart, or marks a line of a file.
 * @property {string} [file]
 * @property {string} [folder]
 * @property {string} [notes]
 * @property {string} [offset]
 */

/** @returns {Route} */
export const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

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
 * @param {number} [line]
 */
export const fileLink = (file, line) => link({ file, line: line?.toString() });

/**
 * A link to a symbol; for code outside any symbol, to its line.
 * @param {import("./api.js").Brief & {line?: number}} brief
 */
export function symbolLink(brief) {
  if (brief.kind === "module" || brief.kind === "text") return fileLink(brief.file, brief.line);
  return link({ symbol: `${brief.file}#${brief.qualified_name}`, line: brief.lines.split("-")[0] });
}
