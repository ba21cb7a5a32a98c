// One symbol: its callers and callees as a graph, its source, every place that uses it, and its notes.

import * as api from "../api.js";
import { badge, byFile, counted, html, label, panel, remark, warnings } from "../dom.js";
import { drawGraph, legend } from "../graph.js";
import { fileLink, link, symbolLink } from "../route.js";
import { source } from "../source.js";
import { noteForm, noteRow } from "./notes.js";

/** How many neighbours are drawn on each side. */
const DRAWN = 7;
const ROWS = 100;
const RELATIVES = { supertypes: "Extends", subtypes: "Extended by", overrides: "Overrides", overridden_by: "Overridden by" };

/**
 * @typedef {{callers: api.Row[], total: number, uses: api.Row[], uses_total: number, unresolved?: api.Row[],
 *   unresolved_incoming?: number, next_offset?: number, warnings?: string[]}} Callers
 * @typedef {{callees: api.Row[], total: number, uses: api.Row[]}} Callees
 */

/**
 * @param {string} root
 * @param {string} anchor
 * @param {import("../route.js").Route} route
 */
export async function symbolView(root, anchor, route) {
  let symbol = anchor;
  let info = await api.tool("symbol_info", { root, symbol });
  if (info.total > 1) {
    /** @type {api.Brief[]} */
    const all = [...info.matches, ...(info.other_matches ?? [])];
    const distance = (/** @type {api.Brief} */ brief) => Math.abs(parseInt(brief.lines) - Number(route.line ?? 0));
    const nearest = all.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    symbol = `${nearest.file}:${all.length < info.total && route.line ? route.line : parseInt(nearest.lines)}`;
    info = await api.tool("symbol_info", { root, symbol });
  }
  const [body, callers, callees] = await Promise.all([
    api.tool("read_code", { root, target: symbol, max_lines: 1000 }),
    api.tool("call_graph", { root, symbol, direction: "in", limit: ROWS, offset: Number(route.offset ?? 0) }),
    api.tool("call_graph", { root, symbol, direction: "out", limit: ROWS }),
  ]);
  const self = info.matches[0];
  /** @type {api.Row[]} */
  const linked = [...callees.callees, ...callees.uses];
  const links = new Map(linked.map((row) => [`${row.line}:${row.symbol}`, symbolLink(row)]));
  const place = html("a", { class: "path", href: fileLink(self.file, parseInt(self.lines)) }, `${self.file}:${self.lines}`);
  const rest = body.truncated && html("a", { class: "more", href: fileLink(self.file, body.end_line) }, "The rest, in its file");
  const styles = legend([["", "call"], ["base", "through a base"], ["use", "other use"], ["text", "guess"]]);
  return html(
    "div",
    {},
    html("div", { class: "title" }, html("h1", { class: "name" }, self.qualified_name), badge(self.kind), place),
    relatives(self),
    panel("Callers and callees", styles, neighbourhood(self, callers, callees)),
    html(
      "div",
      { class: "columns" },
      panel("Source", null, source(body, { links }), rest),
      html("div", {}, usesPanel(callers, route), panel("Notes", null, (info.notes ?? []).map((/** @type {api.Note} */ note) => noteRow(root, note)), noteForm(root, `symbol:${anchor}`))),
    ),
  );
}

/** @param {Record<string, any>} self */
function relatives(self) {
  return Object.entries(RELATIVES).filter(([key]) => self[key]).map(([key, title]) => {
    /** @type {api.Brief[]} */
    const briefs = self[key].slice(0, 10);
    const more = self[`${key}_total`] - briefs.length;
    const chips = briefs.map((brief) => html("a", { class: "chip", href: symbolLink(brief), title: brief.file }, brief.qualified_name));
    return html("div", { class: "relatives" }, html("span", { class: "muted" }, title), chips, more > 0 && html("span", { class: "muted" }, `and ${more} more`));
  });
}

/**
 * @param {api.Brief} self
 * @param {Callers} callers
 * @param {Callees} callees
 */
function neighbourhood(self, callers, callees) {
  const focus = "self";
  /** @type {import("../graph.js").GraphNode[]} */
  const nodes = [{ id: focus, title: self.qualified_name, subtitle: self.file, style: "focus" }];
  /** @type {import("../graph.js").GraphEdge[]} */
  const edges = [];
  /**
   * @param {"in" | "out"} side
   * @param {api.Row[]} rows
   * @param {boolean} isCut
   */
  const add = (side, rows, isCut) => {
    const key = (/** @type {api.Row} */ row) => `${row.file}#${row.qualified_name}`;
    const distinct = rows.filter((row, index) => rows.findIndex((other) => key(other) === key(row)) === index);
    /**
     * @param {import("../graph.js").GraphNode} node
     * @param {string} style
     */
    const join = (node, style) => {
      nodes.push(node);
      edges.push({ from: side === "in" ? node.id : focus, to: side === "in" ? focus : node.id, style });
    };
    const drawn = distinct.slice(0, distinct.length > DRAWN || isCut ? DRAWN - 1 : DRAWN);
    for (const row of drawn) {
      const style = row.via !== "resolved" ? row.via : row.use ? "use" : "";
      join({ id: `${side} ${key(row)}`, title: label(row), subtitle: row.file, href: symbolLink(row), hint: `${row.line}: ${row.text}`, style }, style);
    }
    if (drawn.length < distinct.length || isCut) {
      const title = isCut ? "many more" : `${distinct.length - drawn.length} more`;
      join({ id: `${side} more`, title, subtitle: side === "in" ? "listed below" : "linked in the source", style: "rest" }, "use");
    }
  };
  add("in", [...callers.callers, ...callers.uses, ...(callers.unresolved ?? [])], Boolean(callers.next_offset));
  add("out", callees.callees, callees.callees.length < callees.total);
  return drawGraph(nodes, edges, "LR");
}

/**
 * @param {Callers} callers
 * @param {import("../route.js").Route} route
 */
function usesPanel(callers, route) {
  /** @param {api.Row} row */
  const draw = (row) => {
    const tag = row.through ? `through ${row.through.split("#").pop()}` : row.use;
    return html("a", { class: "row", href: symbolLink(row) },
      html("div", { class: "spread" }, html("span", {}, html("span", { class: "line" }, row.line), html("b", { class: "name" }, label(row))), tag && badge(tag)),
      html("code", {}, row.text));
  };
  /** @type {[string, api.Row[]][]} */
  const lists = [["", callers.callers], ["Other uses", callers.uses], ["Guesses: same name, target not proved", callers.unresolved ?? []]];
  const sections = lists.filter(([, rows]) => rows.length).map(([title, rows]) => html("div", {}, title && html("h3", {}, title), byFile(rows, draw)));
  const totals = [counted(callers.total, "call"), callers.uses_total && counted(callers.uses_total, "other use"), callers.unresolved_incoming && `${callers.unresolved_incoming} guessed`];
  const more = callers.next_offset && html("a", { class: "more", href: link({ ...route, offset: String(callers.next_offset) }) }, "Next uses");
  return panel("Used by", totals.filter(Boolean).join(" · "), html("div", { class: "scroll uses" }, sections.length ? sections : remark("No use was found."), more || null), warnings(callers));
}
