// The daemon's JSON, and its shapes.

/**
 * @typedef {{symbol: string, qualified_name: string, kind: string, file: string, lines: string, signature: string}} Brief
 * @typedef {Brief & {line: number, text: string, via: string, use?: string, through?: string}} Row
 * @typedef {{id: number, anchor: string, anchor_type: string, kind: string, body: string, created_at: number,
 *   code_changed?: boolean, anchor_resolved?: boolean}} Note
 * @typedef {{root: string, state: string, error: ?string, progress: ?{done: number, total: number}, generation: number,
 *   source_files: number, symbols: number, languages: Record<string, number>, skipped: number, partly_parsed: number,
 *   calls: number, resolved_calls: number, unknown_calls: number, freshness: string, updated_at: ?number}} Project
 * @typedef {{parts: {path: string, files: number, product_files: number, is_file: boolean}[], parts_total: number,
 *   imports: {from: number, to: number, count: number, in_cycle: boolean}[]}} FolderMap
 */

const authorization = `Bearer ${new URLSearchParams(location.search).get("token")}`;

/**
 * @param {string} path
 * @param {RequestInit} [init]
 * @returns {Promise<any>}
 */
async function request(path, init) {
  const response = await fetch(path, { ...init, headers: { authorization } });
  const isJson = response.headers.get("content-type") === "application/json";
  const body = isJson ? await response.json() : { error: await response.text() };
  if (!response.ok) throw new Error(body.error);
  return body;
}

/**
 * @param {string} root The project to bring up to date first, if any.
 * @returns {Promise<Project[]>}
 */
export const projects = (root) => request(`/api/projects?${new URLSearchParams(root ? { root } : {})}`);

/**
 * @param {string} root
 * @returns {Promise<FolderMap>}
 */
export const folders = (root) => request(`/api/folders?${new URLSearchParams({ root })}`);

/**
 * @param {string} name
 * @param {Record<string, unknown>} parameters
 */
export const tool = (name, parameters) =>
  request(`/api/tools/${name}`, { method: "POST", body: JSON.stringify(parameters) });
