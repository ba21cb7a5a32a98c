// Every file of the project, as a plain tree.

import * as api from "../api.js";
import { baseName, html, muted, pageTitle, panel, remark } from "../dom.js";
import { paged } from "../lists.js";
import { fileLink, link } from "../route.js";

/** @typedef {import("../visit.js").Visit} Visit */

/**
 * The rows of a folder, and those of the folders that are open in it.
 * @param {Visit} visit
 * @param {string} folder
 * @returns {Promise<Element[]>}
 */
async function rowsOf(visit, folder) {
  /** @type {{folders: [name: string, files: number][], files: string[]}} */
  const { folders, files } = await api.read("entries", { root: visit.root, folder });
  const pathOf = (/** @type {string} */ name) => (folder ? `${folder}/${name}` : name);
  const folderRows = await Promise.all(folders.map(([name, count]) => folderRow(visit, pathOf(name), count)));
  const fileRow = (/** @type {string} */ name) => html("a", { class: "row name", href: fileLink(pathOf(name)) }, name);
  return [...folderRows, ...paged(visit, `files of ${folder || "the root"}`, files, fileRow)];
}

/**
 * @param {Visit} visit
 * @param {string} path
 * @param {number} files
 */
async function folderRow(visit, path, files) {
  const isOpen = visit.unfolded.has(path);
  const click = () => visit.update(() => visit.unfolded.delete(path) || visit.unfolded.add(path));
  const name = html("b", { class: "name" }, `${isOpen ? "▾" : "▸"} ${baseName(path)}`);
  const button = html("button", { class: "row", "data-key": path, "aria-expanded": String(isOpen), click }, name, muted(files));
  return html("div", { "data-key": path }, button, isOpen && html("div", { class: "nested" }, await rowsOf(visit, path)));
}

/**
 * @param {Visit} visit
 * @param {string} folder
 */
export async function tree(visit, folder) {
  const rows = await rowsOf(visit, folder);
  return html("div", { class: "tree" }, rows.length ? rows : remark("There is no file here."));
}

/**
 * A path whose folders lead to their maps.
 * @param {string} path
 */
export function breadcrumbs(path) {
  const names = path.split("/");
  const name = names.pop();
  const folderLink = (/** @type {number} */ index) => link({ folder: names.slice(0, index + 1).join("/") });
  return [...names.flatMap((folder, index) => [html("a", { href: folderLink(index) }, folder), "/"]), name];
}

/** @param {Visit} visit */
export const treeView = async (visit) =>
  html("div", { class: "results" }, pageTitle("Files"), panel(baseName(visit.root), null, await tree(visit, "")));
