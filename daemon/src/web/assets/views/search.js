// Search results, best first.

import * as api from "../api.js";
import { badge, counted, html, panel, remark, warnings } from "../dom.js";
import { rest } from "../lists.js";
import { symbolLink } from "../route.js";

const HITS = 40;

/** @typedef {api.Brief & {line: number, snippet?: string}} Hit */

/** @param {Hit} hit One that matched by its text has that line marked. */
const hitLink = (hit) => symbolLink(hit, { at: hit.snippet ? hit.line : undefined });

/**
 * @param {string} root
 * @param {string} query
 */
export async function firstHitLink(root, query) {
  const { results } = await api.tool("code_search", { root, query, limit: HITS });
  return results.length ? hitLink(results[0]) : undefined;
}

/** @param {Hit} hit */
function hitRow(hit) {
  const name = html("span", {}, badge(hit.kind), html("b", { class: "name" }, hit.qualified_name));
  return html(
    "a",
    { class: "row", href: hitLink(hit) },
    html("div", { class: "spread" }, name, html("span", { class: "path" }, `${hit.file}:${hit.line}`)),
    html("code", {}, hit.snippet ?? hit.signature),
  );
}

/** @param {import("../visit.js").Visit} visit */
export async function searchView(visit) {
  const { root, query } = visit.route;
  /** @type {api.Paged & {results: Hit[], total: number, partial: boolean}} */
  const found = await api.pages("code_search", { root, query, limit: HITS }, ["results"], visit.pagesOf("results"));
  const total = counted(found.total, "result") + (found.partial ? " with only some of the words" : "");
  const rows = found.total ? found.results.map(hitRow) : remark("Nothing matches. Try other words, or part of a name.");
  return html("div", { class: "results" }, warnings(found), panel("Results", total, rows, rest(visit, "results", found)));
}
