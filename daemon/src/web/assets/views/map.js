// A folder's parts and their imports, with cycles marked, and the places to start reading.

import * as api from "../api.js";
import { baseName, counted, html, muted, pageTitle, panel, remark, warnings } from "../dom.js";
import { drawGraph, legend } from "../graph.js";
import { fileRow, moreButton, paged } from "../lists.js";
import { fileLink, link } from "../route.js";
import { cyclesPanel, importRow } from "./cycles.js";
import { breadcrumbs, tree } from "./tree.js";

/** Past this many imports, each part keeps its heaviest only. */
const READABLE = 30;
const HEAVIEST = 2;
/** An arrow of fewer imports is never drawn at full width. */
const HEAVY = 20;
const PARTS = 40;

/**
 * @typedef {{path: string, files: number, product_files: number, is_file: boolean, is_loose: boolean}} Part
 * @typedef {{from: number, to: number, count: number, in_cycle: boolean}} Arrow
 * @typedef {{parts: Part[], parts_total: number, imports: Arrow[], arrow: ?import("./cycles.js").Import[],
 *   cycles: import("./cycles.js").Cycle[]}} FolderMap
 * @typedef {import("../visit.js").Visit} Visit
 */

/** @param {Visit} visit */
export async function mapView(visit) {
  const { root = "", folder = "", loose, from = "", to = "" } = visit.route;
  const limit = PARTS * visit.pagesOf("parts");
  /** @type {[FolderMap, Element, any]} */
  const [map, files, overview] = await Promise.all([
    api.read("map", { root, folder, loose: Boolean(loose), limit, from, to }),
    tree(visit, folder),
    !folder && api.tool("project_overview", { root }),
  ]);
  const title = folder ? [html("a", { href: link({}) }, baseName(root)), "/", ...breadcrumbs(folder)] : baseName(root);
  const arrowRow = (/** @type {Arrow} */ arrow) =>
    html("a", { class: "row path", href: arrowLink(visit, map, arrow) }, describeArrow(map, arrow));
  const isOfFiles = (/** @type {Arrow} */ arrow) => map.parts[arrow.from].is_file && map.parts[arrow.to].is_file;
  const folderCycles = map.imports.filter((arrow) => arrow.in_cycle && !isOfFiles(arrow));
  const arrows = map.imports.length ? paged(visit, "dependencies", map.imports, arrowRow) : remark("There are none.");
  return html(
    "div",
    {},
    pageTitle(title, overview && muted(summary(overview)), loose && muted("without its subfolders")),
    warnings(overview),
    map.arrow && panel(`Imports from ${from} into ${to}`, counted(map.arrow.length, "import"),
      html("div", { class: "scroll short" }, paged(visit, "imports", map.arrow, importRow))),
    mapPanel(visit, map),
    html(
      "div",
      { class: "cards" },
      panel("Files", null, html("div", { class: "scroll" }, files)),
      panel("Dependencies", map.imports.length, html("div", { class: "scroll" }, arrows)),
      cyclesPanel(visit, map.cycles, paged(visit, "folders in cycles", folderCycles, arrowRow)),
      overview && landmarks(overview),
    ),
  );
}

/** @param {{files: number, symbols: number, languages: object}} overview */
function summary({ files, symbols, languages }) {
  return [counted(files, "source file"), counted(symbols, "symbol"), Object.keys(languages).join(", ")].filter(Boolean).join(" · ");
}

/** @param {{most_used: {symbol: string, file: string, files: number}[], entry_points: string[]}} overview */
function landmarks({ most_used, entry_points }) {
  const mostUsed = most_used.map(({ symbol, file, files }) =>
    html("a", { class: "row spread", href: link({ file, symbol }), title: file }, html("b", { class: "name" }, symbol), muted(files)));
  const orNone = (/** @type {Element[]} */ rows) => (rows.length ? rows : remark("None stands out."));
  return [
    panel("Most used", "by files", orNone(mostUsed)),
    panel("Entry points", null, orNone(entry_points.map((file) => fileRow(file)))),
  ];
}

/**
 * @param {Visit} visit
 * @param {FolderMap} map
 * @param {Arrow} arrow
 */
const arrowLink = (visit, { parts }, { from, to }) => link({ ...visit.route, from: parts[from].path, to: parts[to].path });

/**
 * @param {FolderMap} map
 * @param {Arrow} arrow
 */
const describeArrow = ({ parts }, { from, to, count }) => `${parts[from].path} → ${parts[to].path}: ${counted(count, "import")}`;

/** @param {Part} part */
function partLink({ path, is_file, is_loose }) {
  if (is_file) return fileLink(path);
  return link({ folder: path === "." ? "" : path, loose: is_loose ? "yes" : "" });
}

/**
 * The arrows that a dense map keeps: each part's heaviest out, and its heaviest in from the product.
 * @param {FolderMap} map
 */
function drawnArrows({ parts, imports }) {
  if (imports.length <= READABLE) return imports;
  const outgoing = Map.groupBy(imports, (arrow) => arrow.from);
  const incoming = Map.groupBy(imports.filter((arrow) => parts[arrow.from].product_files), (arrow) => arrow.to);
  return imports.filter((arrow) =>
    outgoing.get(arrow.from)?.slice(0, HEAVIEST).includes(arrow) || incoming.get(arrow.to)?.[0] === arrow);
}

/**
 * @param {Visit} visit
 * @param {FolderMap} map
 */
function mapPanel(visit, map) {
  const { parts, parts_total, imports } = map;
  if (!parts.length) return panel("Map", null, remark("There is no source file here."));
  const cyclic = new Set(imports.filter((arrow) => arrow.in_cycle).map((arrow) => arrow.from));
  const namesakes = Map.groupBy(parts, (part) => baseName(part.path));
  const nodes = parts.map((part, index) => {
    const name = namesakes.get(baseName(part.path))?.length === 1 ? baseName(part.path) : part.path;
    const plainStyle = part.product_files ? "" : "rest";
    return {
      id: String(index),
      title: part.path === "." ? "(root)" : name,
      subtitle: part.is_file ? "file" : counted(part.files, part.is_loose ? "loose file" : "file"),
      href: partLink(part),
      style: cyclic.has(index) ? "cyclic" : plainStyle,
      hint: part.path + (cyclic.has(index) ? ", in a cycle" : ""),
    };
  });
  const edges = drawnArrows(map).map((arrow) => {
    const isChosen = parts[arrow.from].path === visit.route.from && parts[arrow.to].path === visit.route.to;
    const plainStyle = arrow.in_cycle ? "cyclic" : "";
    return {
      from: String(arrow.from),
      to: String(arrow.to),
      weight: 1 + 2.5 * Math.sqrt(arrow.count / Math.max(imports[0].count, HEAVY)),
      style: isChosen ? "chosen" : plainStyle,
      hint: describeArrow(map, arrow),
      href: arrowLink(visit, map, arrow),
    };
  });
  const isCut = parts.length < parts_total;
  const cuts = [
    edges.length < imports.length && `the heaviest ${edges.length} of ${imports.length} dependencies`,
    isCut && `${parts.length} of ${parts_total} parts`,
  ];
  const aside = [
    html("span", { class: "legend" }, cuts.filter(Boolean).join(", ")),
    ...legend([["", "imports"], ["cyclic", "closes a cycle"]]),
    html("span", { class: "legend" }, html("span", { class: "cyclic-box" }), "in a cycle"),
  ];
  return panel("Map", aside, drawGraph(nodes, edges, "TB"), isCut && moreButton(visit, "parts"));
}
