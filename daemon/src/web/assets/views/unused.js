// The code that nothing live reaches, and the code that only tests do.

import * as api from "../api.js";
import { badge, html, pageTitle, panel, remark, warnings } from "../dom.js";
import { byFile, filterForm, rest, symbolRow } from "../lists.js";
import { fileLink } from "../route.js";

/** @param {api.Target} target */
const unusedRow = (target) =>
  target.kind === "file" ? html("a", { class: "row", href: fileLink(target.file) }, badge("file"), "the whole file") : symbolRow(target);

/** @param {import("../visit.js").Visit} visit */
export async function unusedView(visit) {
  const parameters = { root: visit.root, path: visit.route.filter || undefined };
  const title = [pageTitle("Unused code"), filterForm(visit, "A folder or a file")];
  let found;
  try {
    found = await api.pages("unused", parameters, ["unused", "test_only"], visit.pagesOf("unused code"));
  } catch (error) {
    // The form stays, so that a mistyped path can be mended.
    if (!parameters.path || error instanceof api.Disconnected) throw error;
    return html("div", { class: "results" }, title, remark(/** @type {Error} */ (error).message));
  }
  /**
   * @param {string} heading
   * @param {api.Target[]} rows
   * @param {number} total
   */
  const list = (heading, rows, total) =>
    panel(heading, total, total ? byFile(rows, unusedRow) : remark("Nothing is proved to be."), rows.length < total && rest(visit, "unused code", found));
  return html(
    "div",
    { class: "results" },
    title,
    warnings(found),
    list("Unused", found.unused, found.total),
    list("Used only by tests", found.test_only, found.test_only_total),
    found.libraries.length > 0 && remark(`What these libraries publish counts as used: ${found.libraries.join(", ")}`),
  );
}
