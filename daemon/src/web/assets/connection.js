// Asks the daemon every second whether anything has changed, and says so when it does not answer.

import * as api from "./api.js";
import { byId, html } from "./dom.js";
import { patch } from "./patch.js";
import { current } from "./route.js";
import { describeState } from "./views/projects.js";

const POLL_MS = 1000;
/** The daemon answers within a second even while it indexes. */
const HUNG_MS = 3000;

/**
 * @param {Element | string} state
 * @param {string} [outage]
 */
function show(state, outage = "") {
  patch(byId("state"), [html("span", {}, state)]);
  patch(byId("outage"), [new Text(outage)]);
  byId("outage").hidden = !outage;
}

/**
 * @param {string} state
 * @param {string} outage
 */
const showOutage = (state, outage) => show(html("span", { class: "state failed" }, state), outage);

/**
 * Notes are only added and deleted, so their number and the newest tell whether they have changed.
 * @param {string} root
 */
async function notesStamp(root) {
  // With notes switched off this fails, as does the view that shows them.
  const found = await api.tool("recall", { root, limit: 1, include_orphans: true }).catch(() => null);
  return [found?.total, found?.notes[0]?.id, found?.notes[0]?.created_at];
}

/** @returns {Promise<string>} Changes whenever what the views show may have. */
async function poll() {
  const { root } = current();
  const hung = setTimeout(showOutage, HUNG_MS, "not answering", "fgd is not answering, so this may be out of date.");
  try {
    const projects = await api.projects(root);
    const project = projects.find((candidate) => candidate.root === root);
    show(project ? describeState(project) : "");
    return JSON.stringify(project ? [project.generation, project.state, await notesStamp(project.root)] : projects);
  } catch (error) {
    showOutage("disconnected", /** @type {Error} */ (error).message);
    return "disconnected";
  } finally {
    clearTimeout(hung);
  }
}

/** @param {(stamp: string) => void} report Is given the result of each poll. */
export async function watch(report) {
  if (!document.hidden) report(await poll());
  setTimeout(watch, POLL_MS, report);
}
