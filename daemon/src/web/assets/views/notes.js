// The notes that agents and people have left on a project.

import * as api from "../api.js";
import { ago, badge, counted, html, panel, remark } from "../dom.js";
import { link } from "../route.js";

const KINDS = ["context", "decision", "warning", "todo", "adr"];

/**
 * Runs a tool that changes notes. Then the view is drawn again, or `place` says what went wrong.
 * @param {string} tool
 * @param {Record<string, unknown>} parameters
 * @param {HTMLElement} place
 */
async function change(tool, parameters, place) {
  try {
    await api.tool(tool, parameters);
    window.dispatchEvent(new Event("noteschange"));
  } catch (error) {
    place.querySelector(".warning")?.remove();
    place.append(html("p", { class: "warning", role: "alert" }, /** @type {Error} */ (error).message));
  }
}

/**
 * @param {string} root
 * @param {api.Note} note
 */
export function noteRow(root, note) {
  const key = note.anchor.slice(note.anchor.indexOf(":") + 1);
  const route = { symbol: { symbol: key }, file: { file: key }, module: { folder: key } }[note.anchor_type] ?? {};
  const remove = () => {
    if (confirm("Delete this note?")) change("forget", { root, id: note.id }, row);
  };
  const state = note.anchor_resolved === false ? "its code is gone" : note.code_changed && "code changed since";
  const row = html(
    "div",
    { class: "note" },
    html("div", { class: "spread" },
      html("span", {}, badge(note.kind), html("a", { class: "path", href: link(route) }, key || "project"), state && badge(state)),
      html("span", { class: "muted" }, ago(note.created_at), html("button", { type: "button", click: remove, "aria-label": "Delete note" }, "✕"))),
    html("p", {}, note.body),
  );
  return row;
}

/**
 * @param {string} root
 * @param {string} anchor
 */
export function noteForm(root, anchor) {
  const body = html("textarea", { rows: 1, required: true, placeholder: "Leave a note for later sessions", "aria-label": "Note" });
  const kind = html("select", { "aria-label": "Kind" }, KINDS.map((name) => html("option", {}, name)));
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    change("remember", { root, anchor, body: body.value, kind: kind.value }, form);
  };
  const form = html("form", { submit }, body, kind, html("button", { class: "primary" }, "Add"));
  return form;
}

/**
 * @param {string} root
 * @param {number} offset
 */
export async function notesView(root, offset) {
  /** @type {{notes: api.Note[], total: number, next_offset?: number}} */
  const found = await api.tool("recall", { root, offset, include_orphans: true });
  const rows = found.notes.length ? found.notes.map((note) => noteRow(root, note)) : remark("There are no notes yet.");
  const more = found.next_offset && html("a", { class: "more", href: link({ notes: "all", offset: String(found.next_offset) }) }, "Older notes");
  return html("div", { class: "results" }, panel("Notes", counted(found.total, "note"), noteForm(root, "project"), rows, more || null));
}
