// Every occurrence of a symbol's name: proved, possible, or a mention.

import * as api from "../api.js";
import { html, panel, remark, warning, warnings } from "../dom.js";
import { byFile, rest, ROWS, useRow } from "../lists.js";

/** @typedef {api.Occurrence & {role?: string, in?: string, rule?: string}} Reference */

/** @param {Reference} row */
export const referenceRow = (row) => useRow(row, row.rule ? `via ${row.rule}` : (row.role ?? row.in));

/** @param {{not_searched?: string[]}} answer */
export const unsearched = ({ not_searched }) => not_searched && warning(`Not searched: ${not_searched.join(", ")}`);

/**
 * @param {import("../visit.js").Visit} visit
 * @param {import("./symbol.js").Located} located
 */
export async function referencesTab(visit, { target }) {
  const parameters = { root: visit.root, symbol: target, all: true, limit: ROWS };
  const found = await api.pages("references", parameters, ["references", "unresolved", "mentions", "elsewhere"], visit.pagesOf("references"));
  /**
   * @param {string} title
   * @param {Reference[]} rows
   * @param {number} total
   */
  const list = (title, rows, total) =>
    panel(title, total, total ? byFile(rows, referenceRow) : remark("There are none."), rows.length < total && rest(visit, "references", found));
  const mentions = Object.values(found.mentions_in).reduce((sum, count) => sum + count, 0);
  const doubts = [
    list("Possible uses", found.unresolved, found.unresolved_total),
    list("Mentions", found.mentions, mentions),
    found.elsewhere_total > 0 && list("Other things of this name", found.elsewhere, found.elsewhere_total),
  ];
  return [
    ...warnings(found),
    ...(found.unresolved_because ?? []).map(warning),
    unsearched(found),
    html("div", { class: "columns" }, list("Proved", found.references, found.total), html("div", {}, doubts)),
  ];
}
