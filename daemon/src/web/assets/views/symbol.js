// One symbol, which is followed through edits. Its first tab has its neighbours, its source, its uses and its notes.

import * as api from "../api.js";
import { badge, counted, html, muted, pageTitle, panel, remark, warnings } from "../dom.js";
import { byFile, moreButton, rest, ROWS, useRow } from "../lists.js";
import { fileLink, firstLine, link, symbolLink } from "../route.js";
import { source } from "../source.js";
import { flowTab } from "./flow.js";
import { neighboursPanel } from "./neighbours.js";
import { notesPanel } from "./notes.js";
import { referencesTab } from "./references.js";

/**
 * @typedef {import("../visit.js").Visit} Visit
 * @typedef {{symbol: api.Brief, target: string}} Located `target` names the symbol alone to the tools.
 * @typedef {api.Paged & {callers: api.Row[], total: number, uses: api.Row[], uses_total: number, unresolved?: api.Row[],
 *   unresolved_incoming?: number}} Callers
 */

const RELATIVES = { supertypes: "Extends", subtypes: "Extended by", overrides: "Overrides", overridden_by: "Overridden by" };
const TABS = [
  { title: "Source", view: undefined, draw: sourceTab },
  { title: "References", view: "references", draw: referencesTab },
  { title: "Flow", view: "flow", draw: flowTab },
];

/** @param {Visit} visit */
export async function symbolView(visit) {
  const { root, file, symbol: name, line = 0, view } = visit.route;
  const located = await api.read("symbol", { root, file, name, line, seen: visit.seen });
  if (!located.symbol) return missingView(visit, located.complete);
  follow(visit, located.symbol, located.seen);
  /** @type {api.Brief} */
  const symbol = located.symbol;
  const open = TABS.find((tab) => tab.view === view) ?? TABS[0];
  const tabs = TABS.map((tab) =>
    html("a", { href: symbolLink(symbol, { view: tab.view }), "aria-current": tab === open && "page" }, tab.title));
  const place = html("a", { class: "path", href: fileLink(symbol.file, firstLine(symbol)) }, `${symbol.file}:${symbol.lines}`);
  const [hierarchy, content] = await Promise.all([relatives(visit, located), open.draw(visit, located)]);
  return html(
    "div",
    {},
    pageTitle(html("span", { class: "name" }, symbol.qualified_name), badge(symbol.kind), place),
    visit.formerly && html("p", { class: "notice", role: "status" }, `Renamed or moved: this was ${visit.formerly}.`),
    hierarchy,
    html("nav", { class: "tabs", "aria-label": "Symbol" }, tabs),
    content,
  );
}

/**
 * Moves the visit to where its symbol is now.
 * @param {Visit} visit
 * @param {api.Brief} symbol
 * @param {number} seen
 */
function follow(visit, symbol, seen) {
  const { route } = visit;
  const isElsewhere = route.file !== symbol.file || route.symbol !== symbol.qualified_name;
  if (isElsewhere) visit.formerly = `${route.symbol} in ${route.file}`;
  const shift = visit.seen === undefined ? 0 : firstLine(symbol) - Number(route.line);
  const at = route.at && String(Number(route.at) + shift);
  visit.route = { ...route, file: symbol.file, symbol: symbol.qualified_name, line: String(firstLine(symbol)), at };
  visit.seen = seen;
}

/**
 * @param {Visit} visit
 * @param {boolean} isIndexComplete
 */
function missingView({ route: { file = "", symbol = "" }, draft }, isIndexComplete) {
  const cause = isIndexComplete ? `${file} has no ${symbol} now.` : "The project is still being indexed.";
  const ways = [
    html("a", { class: "chip", href: fileLink(file) }, `Open ${file}`),
    html("a", { class: "chip", href: link({ query: symbol }) }, `Search for ${symbol}`),
    html("a", { class: "chip", href: link({ view: "changes" }) }, "See the changes"),
  ];
  return html(
    "div",
    {},
    pageTitle(html("span", { class: "name" }, symbol)),
    html("p", { class: "notice", role: "alert" }, cause),
    html("div", { class: "relatives" }, ways),
    draft && panel("Your unsaved note", null, remark(draft)),
  );
}

/**
 * @param {Visit} visit
 * @param {Located} located
 */
async function relatives(visit, { target }) {
  /** @type {Record<string, any>[]} */
  const pages = [];
  for (let offset = 0; offset !== undefined && pages.length < visit.pagesOf("relatives"); ) {
    const info = await api.tool("symbol_info", { root: visit.root, symbol: target, offset });
    pages.push(info.matches[0]);
    offset = info.next_offset;
  }
  const rows = Object.entries(RELATIVES).filter(([key]) => pages[0][key]).map(([key, title]) => {
    /** @type {api.Brief[]} */
    const briefs = pages.flatMap((page) => page[key] ?? []);
    const chips = briefs.map((brief) => html("a", { class: "chip", href: symbolLink(brief), title: brief.file }, brief.qualified_name));
    const isCut = briefs.length < pages[0][`${key}_total`];
    return html("div", { class: "relatives" }, muted(title), chips, isCut && moreButton(visit, "relatives"));
  });
  /** @type {{route: string}[]} */
  const routes = pages[0].routes ?? [];
  const handled = routes.map(({ route }) => html("code", {}, route));
  return [routes.length > 0 && html("div", { class: "relatives" }, muted("Handles"), handled), ...rows];
}

/**
 * @param {Visit} visit
 * @param {Located} located
 */
async function sourceTab(visit, { symbol, target }) {
  const graph = { root: visit.root, symbol: target, limit: ROWS };
  const [file, callers, callees, notes] = await Promise.all([
    api.read("file", { root: visit.root, file: symbol.file }),
    api.pages("call_graph", { ...graph, direction: "in" }, ["callers", "uses", "unresolved"], visit.pagesOf("uses")),
    api.tool("call_graph", { ...graph, direction: "out" }),
    notesPanel(visit, `symbol:${symbol.file}#${symbol.qualified_name}`),
  ]);
  const [first, last] = symbol.lines.split("-").map(Number);
  const code = panel("Source", null, source(visit, file, first, last));
  return [
    neighboursPanel(symbol, callers, callees),
    html("div", { class: "columns" }, code, html("div", {}, usesPanel(visit, callers), notes)),
  ];
}

/**
 * @param {Visit} visit
 * @param {Callers} callers
 */
function usesPanel(visit, callers) {
  /** @param {api.Row} row */
  const draw = (row) => {
    if (row.rule) return useRow(row, `via ${row.rule}`);
    return useRow(row, row.through ? `through ${row.through.split("#").pop()}` : row.use);
  };
  /** @type {[string, api.Row[]][]} */
  const lists = [["", callers.callers], ["Other uses", callers.uses], ["Possible: the target is not proved", callers.unresolved ?? []]];
  const sections = lists.filter(([, rows]) => rows.length).map(([title, rows]) =>
    html("div", { "data-key": title }, title && html("h3", {}, title), byFile(rows, draw)));
  const totals = [
    counted(callers.total, "call"),
    callers.uses_total && counted(callers.uses_total, "other use"),
    callers.unresolved_incoming && `${callers.unresolved_incoming} possible`,
  ];
  const none = remark("No use is proved. References also has the mentions in templates, strings and configuration.");
  const list = html("div", { class: "scroll uses" }, sections.length ? sections : none, rest(visit, "uses", callers));
  return panel("Used by", totals.filter(Boolean).join(" · "), list, warnings(callers));
}
