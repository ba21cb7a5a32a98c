// Source with line numbers, colours, and links on the names whose target is proved.

import { html } from "./dom.js";
import { moreButton } from "./lists.js";
import { symbolLink } from "./route.js";
import { tokensByLine } from "./tokens.js";

/** How many lines are drawn at first on each side of the marked one, and added by each press for more. */
const LINES = 1000;

/** @typedef {{start: number, end: number, kind?: string, href?: string}} Span */

/**
 * @param {string} text
 * @param {Span[]} spans A link goes before a colour that starts with it.
 */
function drawLine(text, spans) {
  /** @type {(Node | string)[]} */
  const parts = [];
  let done = 0;
  for (const { start, end, kind, href } of spans.toSorted((left, right) => left.start - right.start)) {
    if (start < done) continue;
    const part = text.slice(start, end);
    parts.push(text.slice(done, start), href ? html("a", { href }, part) : html("span", { class: kind }, part));
    done = end;
  }
  return [...parts, text.slice(done)];
}

/**
 * @param {import("./visit.js").Visit} visit
 * @param {import("./api.js").SourceFile} file
 * @param {number} [first]
 * @param {number} [last]
 */
export function source(visit, file, first = 1, last = Infinity) {
  const text = file.text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  const lines = text.split("\n");
  const tokens = file.outline ? tokensByLine(file.file, text) : [];
  const links = Map.groupBy(file.links ?? [], (link) => link.line);
  const marked = Number(visit.route.at);
  const end = Math.min(last, lines.length);
  const centre = marked >= first && marked <= end ? marked : first;
  const top = Math.max(first, centre - LINES * visit.pagesOf("earlier lines"));
  const bottom = Math.min(end, centre + LINES * visit.pagesOf("later lines"));
  const rows = lines.slice(top - 1, bottom).map((line, index) => {
    const number = top + index;
    const linked = (links.get(number) ?? []).map(({ column, length, target }) =>
      ({ start: column, end: column + length, href: symbolLink(target) }));
    const attributes = { "data-key": line, "data-line": number, class: number === marked && "marked" };
    return html("div", attributes, drawLine(line, [...linked, ...(tokens[number - 1] ?? [])]));
  });
  return html(
    "div",
    { class: "source", tabindex: 0, role: "group", "aria-label": file.file },
    top > first && moreButton(visit, "earlier lines"),
    html("pre", {}, rows),
    bottom < end && moreButton(visit, "later lines"),
  );
}
