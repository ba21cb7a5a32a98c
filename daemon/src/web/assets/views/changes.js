// The working tree's changes: what broke, what they reach, and the tests to run.

import * as api from "../api.js";
import { badge, html, muted, pageTitle, panel, remark, warning, warnings } from "../dom.js";
import { byFile, fileRow, rest, ROWS, symbolRow, useRow } from "../lists.js";
import { fileLink, symbolLink } from "../route.js";
import { referenceRow, unsearched } from "./references.js";

/**
 * @typedef {api.Row & {reason: string}} Finding
 * @typedef {{qualified_name: string, kind: string, file: string, line: number, change: string, from?: string,
 *   old_signature?: string, signature?: string}} Change
 */

const LISTS = [
  "broken", "may_be_broken", "unresolved", "mentions", "changed_files", "changed_symbols", "affected_callers", "tests",
  "possible_tests",
];
/** @type {Record<string, string>} */
const OUTCOMES = { broken: "Some uses are broken", uncertain: "Check what follows", clear: "No broken use found" };

/** @param {Finding[]} findings */
const findingRows = (findings) =>
  [...Map.groupBy(findings, (finding) => finding.reason)].map(([reason, rows]) =>
    html("div", { "data-key": reason }, html("h3", {}, reason), byFile(rows, useRow)));

/** @param {Change} change */
function changeRow(change) {
  const isGone = change.change === "removed";
  const href = isGone ? undefined : symbolLink({ ...change, lines: String(change.line) });
  return html(
    isGone ? "div" : "a",
    { class: "row", href },
    badge(change.change),
    html("span", { class: "name" }, change.qualified_name),
    change.from && html("code", {}, `was ${change.from}`),
    change.old_signature && [html("code", {}, `− ${change.old_signature}`), html("code", {}, `+ ${change.signature}`)],
  );
}

/** @param {{changed_files: Record<string, string>, changed_symbols: Record<string, Change[]>}} report */
function changedRows({ changed_files, changed_symbols }) {
  const symbols = Map.groupBy(Object.values(changed_symbols).flat(), (change) => change.file);
  return [...new Set([...Object.keys(changed_files), ...symbols.keys()])].map((file) => {
    const status = changed_files[file];
    const path = status === "deleted" ? file : html("a", { href: fileLink(file) }, file);
    const heading = html("div", { class: "path" }, status && badge(status), path);
    return html("div", { class: "group", "data-key": file }, heading, symbols.get(file)?.map(changeRow));
  });
}

/** @param {import("../visit.js").Visit} visit */
export async function changesView(visit) {
  const report = await api.pages("changes", { root: visit.root, limit: ROWS }, LISTS, visit.pagesOf("changes"));
  const { totals } = report;
  /**
   * @param {string} title
   * @param {number} total
   * @param {Element[]} rows
   */
  const list = (title, total, rows) => total > 0 && panel(title, total, html("div", { class: "scroll" }, rows));
  const since = report.commit ? `since ${report.base} (${report.commit.slice(0, 8)})` : report.source === "mtime" && "since fgd loaded the project";
  const effects = [
    list("Broken", totals.broken, findingRows(report.broken)),
    list("May be broken", totals.may_be_broken, findingRows(report.may_be_broken)),
    list("Old names in code whose target is not proved", report.unresolved_total, byFile(report.unresolved, referenceRow)),
    list("Old names mentioned", report.mentions_total, byFile(report.mentions, referenceRow)),
    list("Changed files", totals.changed_files, changedRows(report)),
  ];
  const stoppedEarly = report.tests_searched_to_depth !== undefined;
  const reach = [
    list("Callers reached", totals.affected_callers, byFile(report.affected_callers, useRow)),
    panel(
      "Tests to run",
      totals.tests,
      totals.tests ? html("div", { class: "scroll" }, byFile(report.tests, symbolRow)) : remark("No test is proved to reach the changes."),
      stoppedEarly && warning("The search for tests stopped early. fgd changes --tests goes to the end."),
      report.tests_unbounded.map(warning),
    ),
    list("Test files that may reach them", totals.possible_tests, report.possible_tests.map((/** @type {string} */ file) => fileRow(file))),
  ];
  const hasChanges = totals.changed_files > 0;
  const body = html("div", { class: "columns" }, html("div", {}, effects), html("div", {}, reach));
  return html(
    "div",
    {},
    pageTitle("Changes", hasChanges && html("span", {}, badge(report.outcome), OUTCOMES[report.outcome]), muted(since)),
    warnings(report),
    report.caveat && warning(report.caveat),
    unsearched(report),
    hasChanges ? body : remark("No change was seen."),
    rest(visit, "changes", report),
  );
}
