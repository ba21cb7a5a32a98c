// What leads to a symbol and what it leads to. For a handler: from the clients' requests on down.

import * as api from "../api.js";
import { badge, counted, html, label, panel, remark, warnings } from "../dom.js";
import { byFile, moreButton, rest, ROWS, useRow } from "../lists.js";
import { symbolLink } from "../route.js";

/** @typedef {api.Row & {level: number, isOverride?: boolean}} Call */

/** How many levels of calls are shown at first. */
const LEVELS = 3;

/**
 * The callees of `anchor`, each above its own. A symbol's callees are given once.
 * @param {string} anchor
 * @param {Map<string | undefined, Call[]>} byCaller Is emptied.
 * @returns {Element[]}
 */
function callTree(anchor, byCaller) {
  const rows = byCaller.get(anchor) ?? [];
  byCaller.delete(anchor);
  return rows.map((row) => {
    const name = html("b", { class: "name" }, label(row));
    const place = html("span", { class: "path" }, row.file);
    const tags = [row.rule && badge(`via ${row.rule}`), row.isOverride && badge("may run instead")];
    const callee = `${row.file}#${row.qualified_name}`;
    return html(
      "div",
      { "data-key": callee },
      html("a", { class: "row", href: symbolLink(row) }, name, place, tags),
      html("div", { class: "nested" }, callTree(callee, byCaller)),
    );
  });
}

/**
 * @param {import("../visit.js").Visit} visit
 * @param {import("./symbol.js").Located} located
 */
export async function flowTab(visit, { symbol, target }) {
  const graph = { root: visit.root, symbol: target, limit: ROWS };
  const depth = LEVELS - 1 + visit.pagesOf("levels");
  const [callers, callees] = await Promise.all([
    api.pages("call_graph", { ...graph, direction: "in" }, ["callers", "uses", "unresolved"], visit.pagesOf("callers")),
    api.pages("call_graph", { ...graph, direction: "out", depth }, ["callees", "overrides"], visit.pagesOf("callees")),
  ]);
  /** @type {api.Row[]} */
  const proved = [...callers.callers, ...callers.uses];
  /** @type {api.Row[]} */
  const possible = callers.unresolved ?? [];
  const sources = [
    byFile(proved, (row) => useRow(row, row.rule ? `via ${row.rule}` : row.use)),
    possible.length > 0 && html("div", {}, byFile(possible, (row) => useRow(row, "possible"))),
    proved.length + possible.length === 0 && remark("No request or call that reaches it was found."),
  ];
  /** @type {Call[]} */
  const calls = [...callees.callees, ...callees.overrides.map((/** @type {Call} */ row) => ({ ...row, isOverride: true }))];
  const byCaller = Map.groupBy(calls, (row) => row.from);
  const branches = callTree(`${symbol.file}#${symbol.qualified_name}`, byCaller);
  // The calls in a class's methods, or in a function's closures, hang from no callee.
  for (const caller of byCaller.keys()) branches.push(...callTree(caller ?? "", byCaller));
  const mayGoDeeper = calls.some((row) => row.level === depth);
  const down = panel(
    "Leads to",
    `${counted(callees.total, "callee")} within ${depth} levels`,
    branches.length ? html("div", { class: "tree" }, branches) : remark("No call into the project is proved."),
    rest(visit, "callees", callees) || (mayGoDeeper && moreButton(visit, "levels")),
  );
  const up = panel("Reached from", null, ...sources, rest(visit, "callers", callers));
  return [...warnings(callees), html("div", { class: "columns halves" }, up, down)];
}
