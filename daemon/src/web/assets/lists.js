// Lists and their rows. A list that is cut always ends in a way on.

import { badge, html, label } from "./dom.js";
import { fileLink, link, symbolLink } from "./route.js";

/** @typedef {import("./visit.js").Visit} Visit */

/** How many rows a page of a list has. */
export const ROWS = 100;

/**
 * Adds a page to a list.
 * @param {Visit} visit
 * @param {string} list What its rows are, in the plural.
 */
export function moreButton(visit, list) {
  const click = () => visit.update(() => visit.pages.set(list, visit.pagesOf(list) + 1));
  return html("button", { class: "more", type: "button", "data-key": list, click }, `Show more ${list}`);
}

/**
 * The way on for a tool's answer, if it is cut.
 * @param {Visit} visit
 * @param {string} list
 * @param {import("./api.js").Paged} answer
 */
export const rest = (visit, list, answer) => Boolean(answer.next_offset) && moreButton(visit, list);

/**
 * The first pages of rows that are all at hand.
 * @template R
 * @param {Visit} visit
 * @param {string} list
 * @param {R[]} rows
 * @param {(row: R) => Element} draw
 */
export function paged(visit, list, rows, draw) {
  const shown = rows.slice(0, ROWS * visit.pagesOf(list)).map((row) => draw(row));
  return shown.length < rows.length ? [...shown, moreButton(visit, list)] : shown;
}

/**
 * Rows under the path of their file.
 * @template {{file: string}} R
 * @param {R[]} rows
 * @param {(row: R) => Element} draw
 */
export const byFile = (rows, draw) =>
  [...Map.groupBy(rows, (row) => row.file)].map(([file, inFile]) =>
    html("div", { class: "group", "data-key": file }, html("div", { class: "path" }, file), inFile.map((row) => draw(row))));

/**
 * @param {string} file
 * @param {number} [line]
 */
export const fileRow = (file, line) => html("a", { class: "row path", href: fileLink(file, line) }, file);

/** @param {import("./api.js").Target} target */
export const symbolRow = (target) =>
  html("a", { class: "row", href: symbolLink(target) }, badge(target.kind), html("span", { class: "name" }, label(target)));

/**
 * A line that names something. It leads to the symbol around that line, with the line marked.
 * @param {import("./api.js").Occurrence & {kind?: string}} use
 * @param {string} [tag]
 */
export function useRow({ file, line, text, kind, within, qualified_name }, tag) {
  const owner = within ?? qualified_name;
  const symbol = kind === "module" || owner === "(top level)" ? undefined : owner;
  const href = symbol ? link({ file, symbol, line: String(line), at: String(line) }) : fileLink(file, line);
  const place = html("span", {}, html("span", { class: "line" }, line), html("b", { class: "name" }, symbol));
  return html("a", { class: "row use", href }, html("div", { class: "spread" }, place, tag && badge(tag)), html("code", {}, text));
}

/**
 * Narrows a view's list, when Enter is pressed.
 * @param {Visit} visit
 * @param {string} hint
 */
export function filterForm(visit, hint) {
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    const filter = String(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get("filter")).trim();
    visit.update(() => (visit.route = { ...visit.route, filter }));
  };
  const input = html("input", { name: "filter", value: visit.route.filter, placeholder: hint, "aria-label": hint });
  return html("form", { submit }, input, html("button", { class: "primary" }, "Filter"));
}
