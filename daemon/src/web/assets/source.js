// Source with line numbers, light colouring that suits most languages, and links on the names that are known.

import { html } from "./dom.js";

const KEYWORDS = new Set(
  `abstract and as assert async await break case catch class const continue def default defer del do elif else end enum
  except export extends false final finally fn for from fun func function go if impl implements import in interface is
  lambda let match mod mut namespace new nil None not null or override package pass private protected pub public raise
  return self static struct super switch this throw throws trait true True False try type use val var virtual void where
  while with yield`.split(/\s+/),
);

const WORD = String.raw`(?<word>[\p{L}_$][\p{L}\p{N}_$]*)|(?<number>\d[\w.]*)`;
const QUOTED = String.raw`"""[^]*?"""|"(?:[^"\\\n]|\\.)*"`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\.)'`;
const SINGLE_QUOTED = String.raw`'''[^]*?'''|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`";

/** @param {string} file */
function tokenPattern(file) {
  const comment = /\.(pyi?|rb|sh|ya?ml|toml)$/.test(file) ? "#.*" : String.raw`//.*|/\*[^]*?\*/`;
  // In Rust a lone quote starts a lifetime.
  const text = `${QUOTED}|${file.endsWith(".rs") ? CHARACTER : SINGLE_QUOTED}`;
  return new RegExp(`(?<comment>${comment})|(?<text>${text})|${WORD}`, "gu");
}

/**
 * @param {object} excerpt
 * @param {string} excerpt.file
 * @param {string} excerpt.content
 * @param {number} excerpt.start_line
 * @param {object} [options]
 * @param {Map<string, string>} [options.links] Addresses by `line:name`.
 * @param {number} [options.marked] A line to pick out.
 * @param {boolean} [options.plain] Not code, so not coloured.
 */
export function source({ file, content, start_line }, { links, marked, plain } = {}) {
  /** @type {(Node | string)[][]} */
  const lines = [[]];
  /**
   * @param {string} text
   * @param {(part: string) => Node | string} wrap
   */
  const add = (text, wrap = (part) => part) =>
    text.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push(wrap(part));
    });
  let done = 0;
  for (const match of plain ? [] : content.matchAll(tokenPattern(file))) {
    add(content.slice(done, match.index));
    done = match.index + match[0].length;
    const href = links?.get(`${start_line + lines.length - 1}:${match[0]}`);
    const kind = KEYWORDS.has(match[0]) ? "keyword" : ["comment", "text", "number"].find((name) => match.groups?.[name]);
    add(match[0], (part) => (href ? html("a", { href }, part) : kind ? html("span", { class: kind }, part) : part));
  }
  add(content.slice(done).replace(/\n$/, ""));
  const rows = lines.map((parts, index) =>
    html("div", { "data-line": start_line + index, class: start_line + index === marked && "marked" }, parts));
  return html("div", { class: "source", tabindex: 0 }, html("pre", {}, rows));
}
