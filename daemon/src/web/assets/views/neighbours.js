// A symbol between its callers and its callees.

import { byId, html, label, muted, panel } from "../dom.js";
import { drawGraph, legend } from "../graph.js";
import { symbolLink } from "../route.js";

/**
 * @typedef {import("../api.js").Row} Row
 * @typedef {import("../graph.js").GraphNode} GraphNode
 */

/** How many neighbours are drawn on each side. */
const DRAWN = 7;
/** A narrower view has no room for three columns of readable text. */
const GRAPH_WIDTH = 900;
/** @type {Record<string, string>} */
const STYLES = { base: "base", implementation: "base", text: "text" };

/**
 * @param {"in" | "out"} side
 * @param {Row[]} rows
 * @param {boolean} isCut
 * @param {string} restLink Leads to all of them.
 * @returns {GraphNode[]}
 */
function column(side, rows, isCut, restLink) {
  const distinct = [...Map.groupBy(rows, (row) => symbolLink(row))];
  const hasRest = isCut || distinct.length > DRAWN;
  const nodes = distinct.slice(0, hasRest ? DRAWN - 1 : DRAWN).map(([address, [row]]) => ({
    id: `${side} ${address}`,
    title: label(row),
    subtitle: row.file,
    href: side === "in" ? symbolLink(row, { at: row.line }) : address,
    hint: `${row.line}: ${row.text}`,
    style: STYLES[row.via] ?? (row.use ? "use" : ""),
  }));
  if (!hasRest) return nodes;
  const title = isCut ? "many more" : `${distinct.length - nodes.length} more`;
  return [...nodes, { id: `${side} rest`, title, subtitle: "list them all", href: restLink, style: "rest" }];
}

/**
 * @param {string} title
 * @param {GraphNode[]} nodes
 */
function chips(title, nodes) {
  const links = nodes.map((node) => html("a", { class: "chip", href: node.href, title: node.subtitle }, node.title, node.style === "text" && "?"));
  return html("div", { class: "relatives" }, muted(title), links.length ? links : muted("none proved"));
}

/**
 * @param {import("../api.js").Brief} symbol
 * @param {import("./symbol.js").Callers} callers
 * @param {{callees: Row[], total: number}} callees
 */
export function neighboursPanel(symbol, callers, callees) {
  const users = [...callers.callers, ...callers.uses, ...(callers.unresolved ?? [])];
  const incoming = column("in", users, Boolean(callers.next_offset), symbolLink(symbol, { view: "references" }));
  const outgoing = column("out", callees.callees, callees.callees.length < callees.total, symbolLink(symbol, { view: "flow" }));
  if (byId("view").clientWidth < GRAPH_WIDTH) {
    return panel("Callers and callees", null, html("div", { class: "stack" }, chips("Used by", incoming), chips("Calls", outgoing)));
  }
  const centre = { id: "self", title: symbol.qualified_name, subtitle: symbol.file, style: "focus" };
  const edges = [
    ...incoming.map(({ id, style }) => ({ from: id, to: centre.id, style })),
    ...outgoing.map(({ id, style }) => ({ from: centre.id, to: id, style })),
  ];
  const styles = legend([["", "call"], ["base", "through a base"], ["use", "other use"], ["text", "possible"]]);
  return panel("Callers and callees", styles, drawGraph([...incoming, centre, ...outgoing], edges, "LR"));
}
