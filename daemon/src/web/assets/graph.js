// A directed graph that can be clicked through. dagre places it; this draws it.

import { Graph, layout } from "/vendor/dagre.esm.js";
import { html, svg } from "./dom.js";

/**
 * @typedef {{id: string, title: string, subtitle: string, href?: string, style?: string, hint?: string}} GraphNode
 * @typedef {{from: string, to: string, style?: string, weight?: number, hint?: string}} GraphEdge
 * @typedef {{x: number, y: number}} Point
 */

const NODE_HEIGHT = 42;
const PADDING = 12;
const LONGEST_TEXT = 44;
const MARGIN = 16;
/** A graph that does not fit at this scale scrolls instead. */
const SMALLEST_SCALE = 0.7;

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
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    return `C${isAcross ? `${x},${from.y} ${x},${to.y}` : `${from.x},${y} ${to.x},${y}`} ${to.x},${to.y}`;
  });
  return `M${points[0].x},${points[0].y}${segments.join("")}`;
}

/**
 * @param {GraphNode[]} nodes
 * @param {GraphEdge[]} edges
 * @param {"LR" | "TB"} direction
 */
export function drawGraph(nodes, edges, direction) {
  const isAcross = direction === "LR";
  const graph = new Graph();
  const spacing = isAcross ? { nodesep: 8, ranksep: 110 } : { nodesep: 22, ranksep: 44, edgesep: 10 };
  graph.setGraph({ rankdir: direction, marginx: MARGIN, marginy: MARGIN, acyclicer: "greedy", ...spacing });
  // Even columns read better than ragged ones.
  const widths = nodes.map(widthOf);
  const widest = (/** @type {GraphNode} */ like) =>
    Math.max(...widths.filter((_, index) => nodes[index].id[0] === like.id[0]));
  nodes.forEach((node, index) => graph.setNode(node.id, { width: isAcross ? widest(node) : widths[index], height: NODE_HEIGHT }));
  // dagre puts the last edge first.
  edges.toReversed().forEach((edge) => graph.setEdge(edge.from, edge.to, { weight: Math.ceil(edge.weight ?? 1) }));
  layout(graph);

  const lines = edges.map((edge) => {
    const [from, to] = [graph.node(edge.from), graph.node(edge.to)];
    const sign = Math.sign(isAcross ? to.x - from.x : to.y - from.y);
    /** @type {Point[]} */
    const bends = graph.edge(edge.from, edge.to).points.slice(1, -1);
    /**
     * Where the line meets a node: on the side that faces the other, and nearer to where it is heading.
     * @param {Point & {width: number}} node
     * @param {number} side
     * @param {Point} towards
     */
    const port = (node, side, towards) => {
      const shift = Math.max(-0.4 * node.width, Math.min(0.4 * node.width, 0.3 * (towards.x - node.x)));
      return isAcross ? { x: node.x + (side * node.width) / 2, y: node.y } : { x: node.x + shift, y: node.y + (side * NODE_HEIGHT) / 2 };
    };
    // Every other bend is level with a row of nodes, and keeps the line clear of them.
    const clear = bends.filter((_, index) => index % 2 === 1).flatMap((bend) =>
      isAcross ? [bend] : [-1, 1].map((side) => ({ x: bend.x, y: bend.y + (side * sign * NODE_HEIGHT) / 2 })));
    const points = [port(from, sign, bends[0]), ...clear, port(to, -sign, bends[bends.length - 1])];
    const style = edge.style === "cyclic" && sign > 0 ? "" : (edge.style ?? "");
    const attributes = { class: `edge ${style}`, d: curve(points, isAcross), "stroke-width": edge.weight ?? 1.3 };
    return svg("path", { ...attributes, "marker-end": `url(#${style === "cyclic" ? "cyclic-" : ""}arrow)` }, svg("title", {}, edge.hint));
  });

  /** @param {?string} id */
  const light = (id) => {
    const touches = (/** @type {GraphEdge} */ edge) => edge.from === id || edge.to === id;
    const near = new Set(edges.filter(touches).flatMap((edge) => [edge.from, edge.to]));
    lines.forEach((line, index) => line.classList.toggle("dim", id !== null && !touches(edges[index])));
    if (!isAcross) boxes.forEach((box, index) => box.classList.toggle("dim", id !== null && nodes[index].id !== id && !near.has(nodes[index].id)));
  };
  const boxes = nodes.map((node) => {
    const { x, y, width } = graph.node(node.id);
    const [enter, leave] = [() => light(node.id), () => light(null)];
    return svg(
      "a",
      { class: `node ${node.style ?? ""}`, href: node.href, mouseenter: enter, mouseleave: leave, focus: enter, blur: leave },
      svg("title", {}, node.hint ?? `${node.title}\n${node.subtitle}`),
      svg("rect", { x: x - width / 2, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 7 }),
      svg("text", { class: "title", x: x - width / 2 + PADDING, y: y - 3 }, shortened(node.title)),
      svg("text", { class: "subtitle", x: x - width / 2 + PADDING, y: y + 13 }, shortened(node.subtitle)),
    );
  });

  const arrow = (/** @type {string} */ id) =>
    svg("marker", { id, viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" },
      svg("path", { d: "M0,0.5 8,4 0,7.5z" }));
  const { width, height } = graph.graph();
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}` }, svg("defs", {}, arrow("arrow"), arrow("cyclic-arrow")), lines, boxes);
  Object.assign(picture.style, { maxWidth: `${width}px`, minWidth: `${SMALLEST_SCALE * width}px` });
  return html("div", { class: "graph" }, picture);
}

/** @param {[style: string, meaning: string][]} entries */
export const legend = (entries) =>
  entries.map(([style, meaning]) =>
    html("span", { class: "legend" }, svg("svg", { width: 22, height: 8 }, svg("path", { class: `edge ${style}`, d: "M0,4H22", "stroke-width": 2 })), meaning));
