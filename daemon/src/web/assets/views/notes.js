// The notes that agents and people have left on a project.

import * as api from "../api.js";
import { ago, badge, counted, html, muted, pageTitle, panel, remark } from "../dom.js";
import { rest } from "../lists.js";
import { anchorLink, fileLink, link } from "../route.js";

/** @typedef {import("../visit.js").Visit} Visit */

const KINDS = ["context", "decision", "warning", "todo", "adr"];

/**
 * Runs a tool that changes notes, and says whether it did.
 * @param {Visit} visit
 * @param {string} tool
 * @param {Record<string, unknown>} parameters
 */
async function change(visit, tool, parameters) {
  const failure = await api.tool(tool, { root: visit.root, ...parameters }).then(() => "", (error) => error.message);
  visit.update(() => (visit.noteError = failure));
  return !failure;
}

/**
 * @param {Visit} visit
 * @param {api.Note} note
 */
function noteRow(visit, note) {
  const place = note.anchor_type === "project" ? "" : note.anchor.slice(note.anchor.indexOf(":") + 1);
  const href = { symbol: anchorLink(place), file: fileLink(place) }[note.anchor_type] ?? link({ folder: place });
  const click = () => confirm("Delete this note?") && change(visit, "forget", { id: note.id });
  const state = note.anchor_resolved === false ? "its code is gone" : note.code_changed && "code changed since";
  const about = html("span", {}, badge(note.kind), html("a", { class: "path", href }, place || "project"), state && badge(state));
  const remove = html("button", { type: "button", click, "aria-label": "Delete note", "data-key": note.id }, "✕");
  return html(
    "div",
    { class: "note", "data-key": note.id },
    html("div", { class: "spread" }, about, muted(ago(note.created_at), remove)),
    html("p", {}, note.body),
  );
}

/**
 * @param {Visit} visit
 * @param {string} anchor
 */
function noteForm(visit, anchor) {
  const input = (/** @type {Event} */ event) => (visit.draft = /** @type {HTMLTextAreaElement} */ (event.target).value);
  /** @param {Event} event */
  const submit = async (event) => {
    event.preventDefault();
    const { body, kind } = /** @type {HTMLFormElement} */ (event.currentTarget);
    const sent = body.value;
    const isKept = await change(visit, "remember", { anchor, body: sent, kind: kind.value });
    if (!isKept || body.value !== sent) return;
    body.value = "";
    visit.draft = "";
  };
  const placeholder = "Leave a note for later sessions";
  return html(
    "form",
    { submit },
    html("textarea", { name: "body", rows: 1, required: true, placeholder, "aria-label": "Note", input }, visit.draft),
    html("select", { name: "kind", "aria-label": "Kind" }, KINDS.map((name) => html("option", {}, name))),
    html("button", { class: "primary" }, "Add"),
    visit.noteError && html("p", { class: "warning", role: "alert" }, visit.noteError),
  );
}

/**
 * @param {Visit} visit
 * @param {string} [anchor] Without one, every note of the project.
 */
export async function notesPanel(visit, anchor) {
  const parameters = { root: visit.root, anchor, include_orphans: true };
  try {
    /** @type {api.Paged & {notes: api.Note[], total: number}} */
    const found = await api.pages("recall", parameters, ["notes"], visit.pagesOf("notes"));
    const rows = found.notes.map((note) => noteRow(visit, note));
    return panel("Notes", counted(found.total, "note"), noteForm(visit, anchor ?? "project"), rows, rest(visit, "notes", found));
  } catch (error) {
    // Code is worth showing without its notes.
    if (!anchor || error instanceof api.Disconnected) throw error;
    return panel("Notes", null, remark(/** @type {Error} */ (error).message));
  }
}

/** @param {Visit} visit */
export const notesView = async (visit) => html("div", { class: "results" }, pageTitle("Notes"), await notesPanel(visit));
