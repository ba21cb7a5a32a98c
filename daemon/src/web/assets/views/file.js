// One file: its text, its outline, its imports in both directions, and its notes.

import * as api from "../api.js";
import { counted, html, pageTitle, panel, remark } from "../dom.js";
import { fileRow, paged, rest, ROWS, symbolRow } from "../lists.js";
import { link } from "../route.js";
import { source } from "../source.js";
import { notesPanel } from "./notes.js";
import { breadcrumbs } from "./tree.js";

/** @typedef {import("../visit.js").Visit} Visit */

/** @param {Visit} visit */
export async function fileView(visit) {
  /** @type {api.SourceFile} */
  const file = await api.read("file", { root: visit.root, file: visit.route.file });
  const [structure, notes] = await Promise.all([
    file.outline ? structurePanels(visit, file.file, file.outline) : panel("Outline", null, remark("This file has no graph.")),
    notesPanel(visit, `file:${file.file}`),
  ]);
  return html(
    "div",
    {},
    pageTitle(html("span", { class: "name" }, breadcrumbs(file.file))),
    html("div", { class: "columns" }, panel("Source", null, source(visit, file)), html("div", {}, structure, notes)),
  );
}

/**
 * @param {Visit} visit
 * @param {string} path
 * @param {api.Target[]} outline
 */
async function structurePanels(visit, path, outline) {
  /**
   * @type {api.Paged & {imports: {resolves_to: string}[], imports_total: number,
   *   importers: {file: string, line: number}[], importers_total: number}}
   */
  const deps = await api.pages("file_deps", { root: visit.root, path, limit: ROWS }, ["imports", "importers"], visit.pagesOf("imports"));
  /**
   * @param {Element[]} rows
   * @param {number} total
   */
  const list = (rows, total) => html("div", { class: "scroll short" }, rows, rows.length < total && rest(visit, "imports", deps));
  // Go and Java import a package, which is a folder.
  const importRow = (/** @type {string} */ target) =>
    /\.\w+$/.test(target) ? fileRow(target) : html("a", { class: "row path", href: link({ folder: target }) }, target);
  const imports = deps.imports.map((row) => importRow(row.resolves_to));
  const importers = deps.importers.map((row) => fileRow(row.file, row.line));
  return [
    panel("Outline", counted(outline.length, "symbol"), html("div", { class: "scroll short" }, paged(visit, "symbols", outline, symbolRow))),
    panel("Imports", counted(deps.imports_total, "module"), list(imports, deps.imports_total)),
    panel("Imported by", counted(deps.importers_total, "file"), list(importers, deps.importers_total)),
  ];
}
