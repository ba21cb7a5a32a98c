// Search results, best first.

import * as api from "../api.js";
import { badge, counted, html, panel, remark, warnings } from "../dom.js";
import { link, symbolLink } from "../route.js";

const HITS = 40;

/**
 * @param {string} root
 * @param {string} query
 * @param {number} offset
 */
export async function searchView(root, query, offset) {
  /** @type {{results: (api.Brief & {line: number, snippet?: string})[], total: number, partial: boolean, next_offset?: number, warnings?: string[]}} */
  const found = await api.tool("code_search", { root, query, offset, limit: HITS });
  const rows = found.results.map((hit) =>
    html(
      "a",
      { class: "row", href: symbolLink(hit) },
      html("div", { class: "spread" },
        html("span", {}, badge(hit.kind), html("b", { class: "name" }, hit.qualified_name)),
        html("span", { class: "path" }, `${hit.file}:${hit.line}`)),
      html("code", {}, hit.snippet ?? hit.signature),
    ));
  const more = found.next_offset && html("a", { class: "more", href: link({ query, offset: String(found.next_offset) }) }, "Next results");
  const title = counted(found.total, "result") + (found.partial ? " with only some of the words" : "");
  const body = rows.length ? rows : remark("Nothing matches. Try other words, or part of a name.");
  return html("div", { class: "results" }, warnings(found), panel(title, rows.length > 0 && "Enter opens the first", body, more || null));
}
