// A project's folders and their imports, with cycles marked, and the places to start reading.

import * as api from "../api.js";
import { baseName, counted, html, panel, remark, warnings } from "../dom.js";
import { drawGraph, legend } from "../graph.js";
import { fileLink, link } from "../route.js";

/** Past this many imports, each part keeps its heaviest only. */
const READABLE = 30;
const HEAVIEST = 2;
const CYCLES = 8;

/**
 * @typedef {{files: string[], size: number, closed_by: {file: string, line: number, resolves_to: string}[]}} Cycle
 */

/**
 * @param {string} root
 * @param {string} folder Relative to the root.
 */
export async function mapView(root, folder) {
  // An address may name a folder inside a project, while answers give paths from the project's root.
  const top = folder ? (await api.tool("project_overview", { root })).root : root;
  const scope = folder ? `${top}/${folder}` : root;
  const [map, overview, cycles] = await Promise.all([
    api.folders(scope),
    api.tool("project_overview", { root: scope }),
    api.tool("module_cycles", { root: scope, max_cycles: CYCLES }),
  ]);
  const crumbs = folder.split("/").filter(Boolean).map((name, index, names) =>
    [" / ", html("a", { href: link({ folder: names.slice(0, index + 1).join("/") }) }, name)]);
  const summary = [counted(overview.files, "source file"), counted(overview.symbols, "symbol"), Object.keys(overview.languages).join(", ")];
  /** @type {{symbol: string, file: string, files: number}[]} */
  const mostUsed = overview.most_used;
  /** @type {string[]} */
  const entryPoints = overview.entry_points;
  return html(
    "div",
    {},
    html("div", { class: "title" }, html("h1", {}, html("a", { href: link({}) }, baseName(top)), crumbs), html("span", { class: "muted" }, summary.filter(Boolean).join(" · "))),
    warnings(overview),
    mapPanel(map, folder),
    html(
      "div",
      { class: "cards" },
      panel("Most used", "by files", mostUsed.map(({ symbol, file, files }) =>
        html("a", { class: "row spread", href: link({ symbol: `${file}#${symbol}` }), title: file }, html("b", { class: "name" }, symbol), html("span", { class: "muted" }, files)))),
      panel("Entry points", null, entryPoints.length ? entryPoints.map((file) => html("a", { class: "row path", href: fileLink(file) }, file)) : remark("None stands out.")),
      panel("Cycles of top-level imports", counted(cycles.total, "cycle"), cycles.total ? html("div", { class: "scroll short" }, cycles.cycles.map(cycleRow)) : remark("There are none.")),
    ),
  );
}

/** @param {Cycle} cycle */
function cycleRow({ size, closed_by: [closing] }) {
  return html("a", { class: "row", href: fileLink(closing.file, closing.line) },
    html("b", {}, `${size} files, closed by`), html("code", {}, `${closing.file}:${closing.line} → ${baseName(closing.resolves_to)}`));
}

/**
 * @param {api.FolderMap} map
 * @param {string} folder The one that is open.
 */
function mapPanel({ parts, parts_total, imports }, folder) {
  if (!parts.length) return panel("Folders", null, remark("There is no source file here yet."));
  const isKept = (/** @type {api.FolderMap["imports"][0]} */ edge) =>
    imports.length <= READABLE
    || imports.filter(({ from }) => from === edge.from).indexOf(edge) < HEAVIEST
    || imports.find(({ from, to }) => to === edge.to && parts[from].product_files) === edge;
  const kept = imports.filter(isKept);
  const cyclic = new Set(imports.filter((edge) => edge.in_cycle).map((edge) => edge.from));
  const nodes = parts.map((part, index) => {
    const own = imports.filter(({ from }) => from === index).map(({ to, count }) => `${count} × ${parts[to].path}`);
    const isUnique = parts.filter(({ path }) => baseName(path) === baseName(part.path)).length === 1;
    // The files that lie in the open folder itself.
    const isLoose = part.path === (folder || ".");
    return {
      id: String(index),
      title: part.path === "." ? "(root)" : isUnique ? baseName(part.path) : part.path,
      subtitle: part.is_file ? "file" : counted(part.files, isLoose ? "loose file" : "file"),
      href: part.is_file ? fileLink(part.path) : isLoose ? undefined : link({ folder: part.path }),
      style: cyclic.has(index) ? "cyclic" : part.product_files ? "" : "rest",
      hint: [part.path + (cyclic.has(index) ? ", in a cycle" : ""), ...own].join("\n"),
    };
  });
  const heaviest = imports[0]?.count ?? 1;
  const edges = kept.map(({ from, to, count, in_cycle }) => ({
    from: String(from),
    to: String(to),
    weight: 1 + 2.5 * Math.sqrt(count / heaviest),
    style: in_cycle ? "cyclic" : "",
    hint: `${parts[from].path} → ${parts[to].path}: ${counted(count, "import")}`,
  }));
  const left = [kept.length < imports.length && `the heaviest ${kept.length} of ${imports.length} dependencies`, parts.length < parts_total && `${parts.length} of ${parts_total} parts`];
  const aside = [
    html("span", { class: "legend" }, left.filter(Boolean).join(", ")),
    ...legend([["", "imports"], ["cyclic", "closes a cycle"]]),
    html("span", { class: "legend" }, html("span", { class: "cyclic-box" }), "in a cycle"),
  ];
  return panel(parts[0].is_file ? "Files" : "Folders", aside, drawGraph(nodes, edges, "TB"));
}
