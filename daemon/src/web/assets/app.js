// The frame around the views: it draws the one that the address names, and again whenever the project changes.

import * as api from "./api.js";
import { baseName, html } from "./dom.js";
import { current, link } from "./route.js";
import { fileView } from "./views/file.js";
import { mapView } from "./views/map.js";
import { notesView } from "./views/notes.js";
import { describeState, projectsView } from "./views/projects.js";
import { searchView } from "./views/search.js";
import { symbolView } from "./views/symbol.js";

const POLL_MS = 1000;
const TYPING_MS = 120;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (byId("search"));

let drawings = 0;
/** What the last poll said, as far as it bears on the view. */
let lastSeen = "";

/** @param {import("./route.js").Route} route */
function viewOf(route) {
  const { root, query, symbol, file } = route;
  if (!root) return projectsView();
  if (query) return searchView(root, query, Number(route.offset ?? 0));
  if (symbol) return symbolView(root, symbol, route);
  if (file) return fileView(root, file, route);
  return route.notes ? notesView(root, Number(route.offset ?? 0)) : mapView(root, route.folder ?? "");
}

/** @param {boolean} isNewPlace Otherwise the view stays where it is scrolled to. */
async function draw(isNewPlace) {
  const [route, drawing, view] = [current(), ++drawings, byId("view")];
  drawHeader(route);
  const content = await viewOf(route).catch((error) => html("pre", { class: "error", role: "alert" }, error.message));
  if (drawing !== drawings) return;
  const scrolled = () => [...view.querySelectorAll(".source, .scroll, .graph")];
  const positions = scrolled().map((element) => [element.scrollLeft, element.scrollTop]);
  view.replaceChildren(content);
  if (isNewPlace) {
    view.querySelector(".marked")?.scrollIntoView({ block: "center" });
    window.scrollTo(0, 0);
  } else {
    scrolled().forEach((element, index) => element.scrollTo(positions[index]?.[0] ?? 0, positions[index]?.[1] ?? 0));
  }
}

/** @param {import("./route.js").Route} route */
function drawHeader({ root, query, symbol, file, notes }) {
  const isMap = !(query || symbol || file || notes);
  const tabs = [
    html("a", { href: link({}), class: "project", title: root }, baseName(root ?? "")),
    html("a", { href: link({}), "aria-current": isMap && "page" }, "Map"),
    html("a", { href: link({ notes: "all" }), "aria-current": Boolean(notes) && "page" }, "Notes"),
  ];
  byId("tabs").replaceChildren(...(root ? tabs : []));
  search.hidden = !root;
  if (document.activeElement !== search) search.value = query ?? "";
  document.title = [symbol?.split("#").pop() ?? file ?? query, root && baseName(root), "fgd"].filter(Boolean).join(" · ");
}

async function poll() {
  const { root = "" } = current();
  try {
    const projects = await api.projects(root);
    const holds = (/** @type {api.Project} */ project) =>
      root === project.root || ["/", "\\"].some((separator) => root.startsWith(project.root + separator));
    const project = projects.findLast(holds);
    byId("state").replaceChildren(project ? describeState(project) : "");
    const seen = JSON.stringify(root ? [project?.generation, project?.state] : projects);
    // A note that is being written is not thrown away.
    const isWriting = [...document.querySelectorAll("textarea")].some((area) => area.value);
    if (seen !== lastSeen && !isWriting && root === (current().root ?? "")) {
      lastSeen = seen;
      await draw(drawings === 0);
    }
  } catch {
    lastSeen = "";
    byId("state").replaceChildren(html("span", { class: "state failed" }, "disconnected: run fgd ui again"));
  }
}

async function keepPolling() {
  if (!document.hidden || drawings === 0) await poll();
  setTimeout(keepPolling, POLL_MS);
}

function listenToSearch() {
  let timer = 0;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      // One entry in the history for a search, not one for each key.
      const address = link({ query: search.value.trim() });
      if (current().query) location.replace(address);
      else location.assign(address);
    }, TYPING_MS);
  });
  search.addEventListener("keydown", (event) => {
    const first = /** @type {?HTMLElement} */ (document.querySelector(".results a.row"));
    if (event.key === "Enter" && current().query === search.value.trim()) first?.click();
    if (event.key === "Enter" || event.key === "Escape") search.blur();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || document.activeElement?.matches("input, textarea")) return;
    event.preventDefault();
    search.select();
    search.focus();
  });
}

function listenToTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem("theme") ?? "";
  byId("theme").addEventListener("click", () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", dataset.theme);
  });
}

listenToSearch();
listenToTheme();
window.addEventListener("hashchange", () => draw(true));
window.addEventListener("noteschange", () => draw(false));
keepPolling();
