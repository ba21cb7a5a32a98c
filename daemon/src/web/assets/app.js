// The frame around the views: it draws the one that the address names, and again whenever anything changes.

import * as api from "./api.js";
import { watch } from "./connection.js";
import { baseName, byId, html } from "./dom.js";
import { patch, positionIn, restorePosition } from "./patch.js";
import { current, link, parse } from "./route.js";
import { listenToSearch, searchBox } from "./search-box.js";
import { failureView, TABS, tabOf, viewOf } from "./views/index.js";
import { registeredLink } from "./views/projects.js";
import { currentVisit } from "./visit.js";

/** @typedef {import("./visit.js").Visit} Visit */

/** A commit changes no file, so the view of changes is also drawn again after this many polls. */
const POLLS_PER_GIT_CHECK = 3;

const view = byId("view");
/** The visit that the address names. @type {Visit} */
let visit;
/** The one on the screen. @type {Visit | undefined} */
let shown;
/** Only the latest drawing is shown. @type {Promise<Element | undefined> | undefined} */
let drawing;
let drawnStamp = "";
let pollsSinceDrawing = 0;

async function draw() {
  pollsSinceDrawing = 0;
  const isNew = visit !== shown;
  const own = viewOf(visit).catch((error) => {
    // What was last known is worth more than an error, and the header says that it is old.
    if (error instanceof api.Disconnected && !isNew) return undefined;
    return failureView(visit, error);
  });
  drawing = own;
  const content = await own;
  if (drawing !== own) return;
  drawing = undefined;
  if (!content || !visit.isCurrent) return;
  const addressBefore = visit.address;
  visit.saveRoute();
  drawHeader();
  view.removeAttribute("aria-busy");
  if (isNew) arrive(content);
  else patch(view, [content]);
  // Only the convenience of coming back here rests on this.
  if (isNew || visit.address !== addressBefore) api.keepPlace(visit.address).catch(() => {});
}

/** @param {Element} content */
function arrive(content) {
  shown = visit;
  view.replaceChildren(content);
  if (document.activeElement === searchBox) return scrollTo(0, 0);
  if (visit.position) return restorePosition(view, visit.position);
  view.focus({ preventScroll: true });
  for (const graph of view.querySelectorAll(".graph")) graph.scrollLeft = (graph.scrollWidth - graph.clientWidth) / 2;
  // The marked line goes to the middle of its pane, and the page scrolls only as far as it must.
  const marked = view.querySelector(".marked");
  marked?.scrollIntoView({ block: "center" });
  scrollTo(0, 0);
  marked?.scrollIntoView({ block: "nearest" });
}

function navigate() {
  if (shown && shown === visit) shown.position = positionIn(view);
  visit = currentVisit();
  view.setAttribute("aria-busy", "true");
  drawHeader();
  draw();
}

function drawHeader() {
  const { root, query, symbol, file } = visit.route;
  const project = root && baseName(root);
  const tabs = Object.entries(TABS).map(([name, { title }]) => {
    const href = link({ view: name === "map" ? undefined : name });
    return html("a", { href, "aria-current": tabOf(visit.route) === name && "page" }, title);
  });
  patch(byId("tabs"), root ? [html("a", { href: link({}), class: "project", title: root }, project), ...tabs] : []);
  searchBox.hidden = !root;
  if (document.activeElement !== searchBox) searchBox.value = query ?? "";
  document.title = [symbol ?? file ?? query, project, "fgd"].filter(Boolean).join(" · ");
}

/** @param {string} stamp */
function drawIfChanged(stamp) {
  if (drawing) return;
  const isDue = tabOf(visit.route) === "changes" && ++pollsSinceDrawing >= POLLS_PER_GIT_CHECK;
  if (stamp === drawnStamp && !isDue) return;
  drawnStamp = stamp;
  draw();
}

/** Opening the address registers its project, which a reload does not, and goes on where the last daemon stopped. */
async function enter() {
  const [{ type }] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const { root, ...place } = current();
  if (type !== "navigate" || !root) return;
  const opened = await registeredLink(root);
  const earlier = await api.takePlace();
  if (Object.keys(place).length > 0) return;
  history.replaceState(null, "", parse(earlier).root === root ? earlier : opened);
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

history.scrollRestoration = "manual";
listenToSearch();
listenToTheme();
// The view says that the project is not registered, and offers to try again.
await enter().catch(() => {});
window.addEventListener("hashchange", navigate);
window.addEventListener("visitchange", draw);
// The next poll fits the graphs to the new width.
window.addEventListener("resize", () => (drawnStamp = ""));
navigate();
watch(drawIfChanged);
