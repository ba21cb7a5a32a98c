// The registered projects and their live state.

import * as api from "../api.js";
import { ago, baseName, counted, html, pageTitle, remark } from "../dom.js";
import { link } from "../route.js";

/** @param {api.Project} project */
export function describeState({ state, progress, freshness }) {
  const done = progress?.total ? ` ${Math.floor((100 * progress.done) / progress.total)}%` : "";
  const text = state === "ready" ? `ready, ${freshness}` : state === "indexing" ? `indexing${done}` : state;
  return html("span", { class: `state ${state}` }, text);
}

/** @param {api.Project} project */
function card(project) {
  const languages = Object.entries(project.languages).sort(([, left], [, right]) => right - left);
  /** @type {[number, string][]} */
  const figures = [[project.source_files, "source files"], [project.symbols, "symbols"], [project.resolved_calls, "resolved calls"]];
  const facts = [
    languages.slice(0, 4).map(([name]) => name).join(", "),
    project.skipped > 0 && `${counted(project.skipped, "file")} skipped`,
    project.updated_at && `updated ${ago(project.updated_at)}`,
  ];
  return html(
    "a",
    { class: "panel card", href: link({ root: project.root }) },
    html("div", { class: "spread" }, html("h2", {}, baseName(project.root)), describeState(project)),
    html("div", { class: "path" }, project.root),
    html("div", { class: "figures" }, figures.map(([count, what]) => html("div", {}, html("b", {}, count.toLocaleString("en")), what))),
    html("div", { class: project.error ? "warning" : "muted" }, project.error ?? facts.filter(Boolean).join(" · ")),
  );
}

export async function projectsView() {
  const projects = await api.projects();
  const none = remark("No project is registered yet. Run fgd index in one, or ask an agent about it.");
  return html("div", {}, pageTitle("Projects"), projects.length ? html("div", { class: "cards" }, projects.map(card)) : none);
}

/**
 * Registers the project that holds a folder, and gives the link to that folder.
 * @param {string} folder
 */
export const registeredLink = async (folder) => link(await api.register(folder));

/** @param {import("../visit.js").Visit} visit */
export function unregisteredView(visit) {
  const register = async () => {
    try {
      location.replace(await registeredLink(visit.root));
    } catch (error) {
      alert(/** @type {Error} */ (error).message);
    }
  };
  return html(
    "div",
    {},
    pageTitle(baseName(visit.root)),
    remark(`${visit.root} is not a registered project.`),
    html("button", { class: "primary", click: register }, "Register it"),
    html("a", { class: "chip", href: "#" }, "All projects"),
  );
}
