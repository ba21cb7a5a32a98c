// One file: its text, its outline, and its imports in both directions.

import * as api from "../api.js";
import { badge, counted, html, panel, remark, warnings } from "../dom.js";
import { fileLink, link, symbolLink } from "../route.js";
import { source } from "../source.js";

const LINES = 600;
const LINES_BEFORE = 100;
const ROWS = 100;

/**
 * @param {string} root
 * @param {string} file
 * @param {import("../route.js").Route} route
 */
export async function fileView(root, file, route) {
  const marked = Number(route.line ?? 0);
  const start = Math.max(1, marked - LINES_BEFORE);
  const text = await api.tool("read_code", { root, target: file, start_line: start, end_line: start + LINES });
  const isWhole = start === 1 && text.end_line >= text.total_lines - 1;
  const code = panel(
    "Source",
    isWhole ? null : `lines ${start} to ${text.end_line} of ${text.total_lines}`,
    start > 1 && html("a", { class: "more", href: fileLink(file, Math.max(1, start - LINES / 2)) }, "Earlier lines"),
    source(text, { marked, plain: !text.indexed }),
    text.end_line < text.total_lines - 1 && html("a", { class: "more", href: fileLink(file, text.end_line + 1) }, "Later lines"),
  );
  const side = text.indexed ? await sidePanels(root, file) : panel("Outline", null, remark("This kind of file has no graph."));
  return html("div", {}, html("div", { class: "title" }, html("h1", { class: "name" }, text.file)), warnings(text),
    html("div", { class: "columns" }, code, html("div", {}, side)));
}

/**
 * @param {string} root
 * @param {string} file
 */
async function sidePanels(root, file) {
  /** @type {[{symbols: api.Brief[], total: number}, {imports: {resolves_to: string}[], imports_total: number, importers: {file: string, line: number}[], importers_total: number}]} */
  const [outline, deps] = await Promise.all([
    api.tool("read_code", { root, target: file, structure: true }),
    api.tool("file_deps", { root, path: file, limit: ROWS }),
  ]);
  /**
   * @param {string} title
   * @param {string} noun
   * @param {number} total
   * @param {HTMLElement[]} rows
   */
  const list = (title, noun, total, rows) =>
    panel(title, `${rows.length < total ? `${rows.length} of ` : ""}${counted(total, noun)}`, html("div", { class: "scroll short" }, rows));
  const row = (/** @type {string} */ href, /** @type {string} */ path) => html("a", { class: "row path", href }, path);
  const isFile = (/** @type {string} */ path) => /\.\w+$/.test(path);
  return [
    list("Outline", "symbol", outline.total, outline.symbols.map((brief) =>
      html("a", { class: "row", href: symbolLink(brief) }, badge(brief.kind), html("span", { class: "name" }, brief.qualified_name)))),
    list("Imports", "module", deps.imports_total, deps.imports.map(({ resolves_to: path }) => row(isFile(path) ? fileLink(path) : link({ folder: path }), path))),
    list("Imported by", "file", deps.importers_total, deps.importers.map((importer) => row(fileLink(importer.file, importer.line), importer.file))),
  ];
}
