// The daemon's JSON, and its shapes.

/**
 * @typedef {{qualified_name: string, kind: string, file: string, lines: string}} Target
 * @typedef {Target & {symbol: string, signature: string}} Brief
 * @typedef {Brief & {line: number, text: string, via: string, use?: string, through?: string, rule?: string,
 *   from?: string}} Row
 * @typedef {{file: string, line: number, text: string, within?: string, qualified_name?: string}} Occurrence
 * @typedef {{id: number, anchor: string, anchor_type: string, kind: string, body: string, created_at: number,
 *   code_changed?: boolean, anchor_resolved?: boolean}} Note
 * @typedef {{root: string, state: string, error: ?string, progress: ?{done: number, total: number}, generation: number,
 *   source_files: number, symbols: number, languages: Record<string, number>, skipped: number,
 *   resolved_calls: number, freshness: string, updated_at: ?number}} Project
 * @typedef {{line: number, column: number, length: number, target: Target}} SourceLink
 * @typedef {{file: string, text: string, outline?: Target[], links?: SourceLink[]}} SourceFile
 * @typedef {{next_offset?: number, warnings?: string[]}} Paged
 */

const authorization = `Bearer ${new URLSearchParams(location.search).get("token")}`;

/** The daemon that gave out this page's address is gone. */
export class Disconnected extends Error {
  message = "fgd has stopped. Run fgd ui, which opens the page again where you were.";
}

/**
 * @param {string} path
 * @param {RequestInit} [init]
 * @returns {Promise<any>}
 */
async function request(path, init) {
  const response = await fetch(path, { ...init, headers: { authorization } }).catch(() => null);
  // A later daemon on the same port has another token.
  if (!response || response.status === 401) throw new Disconnected();
  const isJson = response.headers.get("content-type") === "application/json";
  const body = await (isJson ? response.json() : response.text());
  if (!response.ok) throw new Error(body.error ?? body);
  return body;
}

/**
 * Reads what only the page shows.
 * @param {"projects" | "map" | "entries" | "file" | "symbol"} what
 * @param {Record<string, string | number | boolean | undefined>} parameters
 */
export function read(what, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return request(`/api/${what}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`);
}

/**
 * @param {string} [root] The project to bring up to date first.
 * @returns {Promise<Project[]>}
 */
export const projects = (root) => read("projects", { root });

/**
 * @param {string} root
 * @returns {Promise<{root: string, folder: string}>}
 */
export const register = (root) => request(`/api/projects?${new URLSearchParams({ root })}`, { method: "POST" });

/** @returns {Promise<string>} The fragment that was open when the last daemon stopped, if any. */
export const takePlace = () => request("/api/place", { method: "POST" });

/** @param {string} fragment */
export const keepPlace = (fragment) => request("/api/place", { method: "PUT", body: fragment });

/**
 * @param {string} name
 * @param {Record<string, unknown>} parameters
 */
export const tool = (name, parameters) =>
  request(`/api/tools/${name}`, { method: "POST", body: JSON.stringify(parameters) });

/**
 * A tool's first pages as one answer.
 * @param {string} name
 * @param {Record<string, unknown>} parameters
 * @param {string[]} lists The keys whose rows are paged.
 * @param {number} count
 */
export async function pages(name, parameters, lists, count) {
  const answer = await tool(name, parameters);
  for (let page = 1; page < count && answer.next_offset; page++) {
    const next = await tool(name, { ...parameters, offset: answer.next_offset });
    for (const key of lists) answer[key] = joined(answer[key], next[key]);
    answer.next_offset = next.next_offset;
  }
  return answer;
}

/**
 * Two pages of a list, or of an object of lists.
 * @param {any} first
 * @param {any} second
 * @returns {any}
 */
function joined(first, second) {
  if (!first || !second || typeof first !== "object") return first ?? second;
  if (Array.isArray(first)) return first.concat(second);
  return Object.fromEntries(Object.keys({ ...first, ...second }).map((key) => [key, joined(first[key], second[key])]));
}
