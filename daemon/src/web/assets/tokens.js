// Light colouring that suits most languages.

/** @typedef {{start: number, end: number, kind: string}} Token Its columns, and its class in the style sheet. */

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
 * The coloured parts of each line. It takes a whole file, since an excerpt may start inside a string.
 * @param {string} file
 * @param {string} text
 */
export function tokensByLine(file, text) {
  /** @type {Token[][]} */
  const lines = text.split("\n").map(() => []);
  let line = 0;
  let lineStart = 0;
  let lineEnd = text.indexOf("\n");
  for (const match of text.matchAll(tokenPattern(file))) {
    const kind = KEYWORDS.has(match[0]) ? "keyword" : ["comment", "text", "number"].find((name) => match.groups?.[name]);
    if (!kind) continue;
    let start = match.index;
    for (const part of match[0].split("\n")) {
      while (lineEnd !== -1 && lineEnd < start) {
        line++;
        lineStart = lineEnd + 1;
        lineEnd = text.indexOf("\n", lineStart);
      }
      lines[line].push({ start: start - lineStart, end: start - lineStart + part.length, kind });
      start += part.length + 1;
    }
  }
  return lines;
}
