// The application's HTTP routes. Each leads to its handler's flow.

import * as api from "../api.js";
import { badge, counted, html, label, pageTitle, panel, remark, warnings } from "../dom.js";
import { byFile, filterForm, rest } from "../lists.js";
import { symbolLink } from "../route.js";

/** @typedef {api.Brief & {methods: string[], pattern: string}} HttpRoute */

/** @param {HttpRoute} route */
function routeRow(route) {
  const request = html("span", {}, route.methods.map(badge), html("b", { class: "name" }, route.pattern));
  const href = symbolLink(route, { view: "flow" });
  return html("a", { class: "row spread", href }, request, html("span", { class: "path" }, label(route)));
}

/** @param {import("../visit.js").Visit} visit */
export async function routesView(visit) {
  const query = visit.route.filter || undefined;
  /** @type {api.Paged & {routes: HttpRoute[], total: number}} */
  const found = await api.pages("routes", { root: visit.root, query }, ["routes"], visit.pagesOf("routes"));
  const none = remark(query ? "No route matches." : "No route was found. Only those of known frameworks are seen.");
  const form = filterForm(visit, "Words, or a request such as POST /api/items/42");
  const rows = found.total ? byFile(found.routes, routeRow) : none;
  const list = panel("HTTP routes", counted(found.total, "route"), form, rows, rest(visit, "routes", found));
  return html("div", { class: "results" }, pageTitle("Routes"), warnings(found), list);
}
