// Which view a route names.

import * as api from "../api.js";
import { html, pageTitle } from "../dom.js";
import { link } from "../route.js";
import { changesView } from "./changes.js";
import { fileView } from "./file.js";
import { mapView } from "./map.js";
import { notesView } from "./notes.js";
import { projectsView, unregisteredView } from "./projects.js";
import { routesView } from "./routes.js";
import { searchView } from "./search.js";
import { symbolView } from "./symbol.js";
import { treeView } from "./tree.js";
import { unusedView } from "./unused.js";

/** @typedef {import("../visit.js").Visit} Visit */

/** @type {Record<string, {title: string, draw: (visit: Visit) => Promise<Element>}>} */
export const TABS = {
  map: { title: "Map", draw: mapView },
  files: { title: "Files", draw: treeView },
  routes: { title: "Routes", draw: routesView },
  changes: { title: "Changes", draw: changesView },
  unused: { title: "Unused", draw: unusedView },
  notes: { title: "Notes", draw: notesView },
};

/** @param {import("../route.js").Route} route */
export function tabOf({ query, file, view = "" }) {
  if (query || file) return undefined;
  return Object.hasOwn(TABS, view) ? view : "map";
}

/** @param {Visit} visit */
export function viewOf(visit) {
  const { root, query, symbol } = visit.route;
  if (!root) return projectsView();
  const tab = tabOf(visit.route);
  if (tab) return TABS[tab].draw(visit);
  if (query) return searchView(visit);
  return symbol ? symbolView(visit) : fileView(visit);
}

/**
 * @param {Visit} visit
 * @param {Error} error
 */
export async function failureView(visit, error) {
  const projects = await api.projects().catch(() => undefined);
  if (projects && !projects.some(({ root }) => root === visit.root)) return unregisteredView(visit);
  return html(
    "div",
    {},
    pageTitle("This cannot be shown"),
    html("pre", { class: "error", role: "alert" }, error.message),
    html("a", { class: "chip", href: link({ view: "files" }) }, "All files"),
  );
}
