// Import cycles: between the folders of a map, and between files.

import { badge, baseName, counted, html, panel, remark } from "../dom.js";
import { fileRow, paged } from "../lists.js";
import { fileLink } from "../route.js";

/**
 * @typedef {{file: string, line: number, resolves_to: string}} Import
 * @typedef {{timing: keyof typeof TIMINGS, files: string[], closed_by: Import[]}} Cycle
 * @typedef {import("../visit.js").Visit} Visit
 */

const TIMINGS = { load: "top-level", function_level: "function-level", type_only: "type-only" };

/** @param {Import} statement */
export const importRow = ({ file, line, resolves_to }) =>
  html("a", { class: "row path", href: fileLink(file, line) }, `${file}:${line} → ${resolves_to}`);

/**
 * @param {Visit} visit
 * @param {Cycle} cycle
 */
function cycleRow(visit, { timing, files, closed_by }) {
  const name = `the ${TIMINGS[timing]} cycle of ${baseName(files[0])}`;
  const summary = `${counted(files.length, "file")} with ${baseName(files[0])}, closed by ${counted(closed_by.length, "import")}`;
  return html(
    "details",
    { "data-key": `${timing} ${files[0]}` },
    html("summary", { class: "row" }, badge(TIMINGS[timing]), summary),
    html("h3", {}, "Closed by"),
    paged(visit, `imports that close ${name}`, closed_by, importRow),
    html("h3", {}, "Files"),
    paged(visit, `files in ${name}`, files, fileRow),
  );
}

/**
 * @param {Visit} visit
 * @param {Cycle[]} cycles
 * @param {Element[]} folderRows The arrows that are in a cycle of folders, which needs no cycle of files.
 */
export function cyclesPanel(visit, cycles, folderRows) {
  const none = folderRows.length ? "No files import each other, but some folders do." : "There are none.";
  const rows = cycles.length ? paged(visit, "cycles", cycles, (cycle) => cycleRow(visit, cycle)) : remark(none);
  const folders = folderRows.length > 0 && [html("h3", {}, "Folders that import each other"), ...folderRows];
  return panel("Import cycles", `${counted(cycles.length, "cycle")} of files`, html("div", { class: "scroll" }, rows, folders));
}
