// A directed graph that can be clicked through. dagre places it; this draws it.

import { Graph, layout } from "/vendor/dagre.esm.js";
import { byId, html, svg } from "./dom.js";

/**
 * @typedef {{id: string, title: string, subtitle: string, href?: string, style?: string, hint?: string}} GraphNode
 * @typedef {{from: string, to: string, style?: string, weight?: number, hint?: string, href?: string}} GraphEdge
 * @typedef {Point & {width: number}} Box
 * @typedef {{x: number, y: number}} Point
 */

const NODE_HEIGHT = 42;
const PADDING = 12;
const LONGEST_TEXT = 44;
const MARGIN = 16;
/** The view's padding and a panel's borders. */
const FRAME = 52;
/** A graph that does not fit at this scale scrolls instead. */
const SMALLEST_SCALE = 0.9;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} text */
const shortened = (text) => (text.length > LONGEST_TEXT ? `…${text.slice(1 - LONGEST_TEXT)}` : text);

/** @param {GraphNode} node */
function widthOf(node) {
  const style = getComputedStyle(document.body);
  ruler.font = `600 12px ${style.getPropertyValue("--mono")}`;
  const title = ruler.measureText(shortened(node.title)).width;
  ruler.font = `11px ${style.fontFamily}`;
  return Math.ceil(Math.max(title, ruler.measureText(shortened(node.subtitle)).width)) + 2 * PADDING;
}

/**
 * A smooth line through the points, which leaves and meets each along the graph's direction.
 * @param {Point[]} points
 * @param {boolean} isAcross
 */
function curve(points, isAcross) {
  const segments = points.slice(1).map((to, index) => {
    const from = points[index];
    const x = (from.x + to.x) / 2;
    const y = (from.y + to.y) / 2;
    return `C${isAcross ? `${x},${from.y} ${x},${to.y}` : `${from.x},${y} ${to.x},${y}`} ${to.x},${to.y}`;
  });
  return `M${points[0].x},${points[0].y}${segments.join("")}`;
}

/**
 * @param {GraphNode[]} nodes In a graph that runs across, those of one column have ids that start alike.
 * @param {GraphEdge[]} edges
 * @param {boolean} isAcross
 */
function place(nodes, edges, isAcross) {
  const graph = new Graph();
  const spacing = isAcross ? { nodesep: 8, ranksep: 110 } : { nodesep: 22, ranksep: 44, edgesep: 10 };
  graph.setGraph({ rankdir: isAcross ? "LR" : "TB", marginx: MARGIN, marginy: MARGIN, acyclicer: "greedy", ...spacing });
  for (const node of nodes) {
    // Even columns read better than ragged ones.
    const alike = isAcross ? nodes.filter((other) => other.id[0] === node.id[0]) : [node];
    graph.setNode(node.id, { width: Math.max(...alike.map(widthOf)), height: NODE_HEIGHT });
  }
  // dagre puts the last edge first.
  for (const edge of edges.toReversed()) graph.setEdge(edge.from, edge.to, { weight: Math.ceil(edge.weight ?? 1) });
  layout(graph);
  return graph;
}

/**
 * @param {GraphEdge} edge
 * @param {ReturnType<typeof place>} graph
 * @param {boolean} isAcross
 */
function drawEdge(edge, graph, isAcross) {
  const from = graph.node(edge.from);
  const to = graph.node(edge.to);
  const sign = Math.sign(isAcross ? to.x - from.x : to.y - from.y);
  /** @type {Point[]} */
  const bends = graph.edge(edge.from, edge.to).points.slice(1, -1);
  /**
   * Where the line meets a node: on the side that faces the other, and nearer to where it is heading.
   * @param {Box} box
   * @param {number} side
   * @param {Point} towards
   */
  const port = (box, side, towards) => {
    if (isAcross) return { x: box.x + (side * box.width) / 2, y: box.y };
    const shift = Math.max(-0.4 * box.width, Math.min(0.4 * box.width, 0.3 * (towards.x - box.x)));
    return { x: box.x + shift, y: box.y + (side * NODE_HEIGHT) / 2 };
  };
  // Every other bend is level with a row of nodes, and keeps the line clear of them.
  const clear = bends.filter((_, index) => index % 2 === 1).flatMap((bend) =>
    isAcross ? [bend] : [-1, 1].map((side) => ({ x: bend.x, y: bend.y + (side * sign * NODE_HEIGHT) / 2 })));
  const path = curve([port(from, sign, bends[0]), ...clear, port(to, -sign, bends[bends.length - 1])], isAcross);
  // Of a cycle's arrows, those that lead back up close it.
  const style = edge.style === "cyclic" && sign > 0 ? "" : (edge.style ?? "");
  const marker = `url(#${style === "cyclic" ? "cyclic-" : ""}arrow)`;
  return svg(
    "a",
    { class: "arrow", href: edge.href, "aria-label": edge.hint, "data-ends": JSON.stringify([edge.from, edge.to]) },
    svg("title", {}, edge.hint),
    svg("path", { class: "grip", d: path }),
    svg("path", { class: `edge ${style}`, d: path, "stroke-width": edge.weight ?? 1.3, "marker-end": marker }),
  );
}

/**
 * Dims the arrows that do not touch the event's node, or with no `id` none.
 * @param {Event} event
 * @param {string} [id]
 */
function spotlight(event, id) {
  const picture = /** @type {SVGElement} */ (event.currentTarget).ownerSVGElement;
  for (const arrow of picture?.querySelectorAll(".arrow") ?? []) {
    const ends = JSON.parse(arrow.getAttribute("data-ends") ?? "[]");
    arrow.classList.toggle("dim", id !== undefined && !ends.includes(id));
  }
}

/**
 * @param {GraphNode} node
 * @param {Box} box
 */
function drawNode(node, { x, y, width }) {
  const enter = (/** @type {Event} */ event) => spotlight(event, node.id);
  const listeners = { mouseenter: enter, mouseleave: spotlight, focus: enter, blur: spotlight };
  const left = x - width / 2;
  return svg(
    "a",
    { class: `node ${node.style ?? ""}`, href: node.href, ...(node.href ? listeners : {}) },
    svg("title", {}, node.hint ?? `${node.title}\n${node.subtitle}`),
    svg("rect", { x: left, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 7 }),
    svg("text", { class: "title", x: left + PADDING, y: y - 3 }, shortened(node.title)),
    svg("text", { class: "subtitle", x: left + PADDING, y: y + 13 }, shortened(node.subtitle)),
  );
}

/** @param {string} id */
function arrowhead(id) {
  const size = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  return svg("marker", { id, ...size, orient: "auto" }, svg("path", { d: "M0,0.5 8,4 0,7.5z" }));
}

/**
 * @param {GraphNode[]} nodes
 * @param {GraphEdge[]} edges
 * @param {"LR" | "TB"} direction
 */
export function drawGraph(nodes, edges, direction) {
  const isAcross = direction === "LR";
  const graph = place(nodes, edges, isAcross);
  const { width, height } = graph.graph();
  const room = byId("view").clientWidth - FRAME;
  const scale = Math.min(1, Math.max(SMALLEST_SCALE, room / width));
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width: scale * width },
    svg("defs", {}, arrowhead("arrow"), arrowhead("cyclic-arrow")),
    // The nodes come first for the keyboard. Arrows run between them, so they hide none.
    nodes.map((node) => drawNode(node, graph.node(node.id))),
    edges.map((edge) => drawEdge(edge, graph, isAcross)),
  );
  return html("div", { class: "graph" }, picture);
}

/** @param {[style: string, meaning: string][]} entries */
export const legend = (entries) =>
  entries.map(([style, meaning]) =>
    html("span", { class: "legend" }, svg("svg", { width: 22, height: 8 }, svg("path", { class: `edge ${style}`, d: "M0,4H22", "stroke-width": 2 })), meaning));
