//! What sort of file a path or a text is.

use fgd_facts::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A programming language, whether or not the graph reads it.
    Code,
    Prose,
    /// Templates and style sheets.
    Markup,
    /// Configuration, data, shell scripts, and whatever is unknown. A value here may stand
    /// without quotes.
    Other,
    /// Media, archives, translations, source maps and the like.
    Opaque,
}

#[rustfmt::skip]
pub(crate) fn format(path: &str) -> Format {
    match source_language(path) {
        // These write values without quotes, or are mostly data.
        Some("shell" | "powershell" | "sql" | "nix") => return Format::Other,
        Some(_) => return Format::Code,
        None => {}
    }
    match path::extension(path).to_ascii_lowercase().as_str() {
        "html" | "htm" | "erb" | "haml" | "slim" | "twig" | "jinja" | "jinja2" | "hbs" | "ejs" | "cshtml" | "razor"
        | "jsp" | "css" | "scss" | "sass" | "less" => Format::Markup,
        "md" | "mdx" | "markdown" | "rst" | "txt" | "adoc" | "org" | "tex" => Format::Prose,
        "lock" | "lockb" | "sum" | "po" | "pot" | "mo" | "xlf" | "xliff" | "arb" | "map" | "snap" | "svg" | "png"
        | "jpg" | "jpeg" | "gif" | "ico" | "icns" | "webp" | "avif" | "bmp" | "tif" | "tiff" | "psd" | "eps" | "pdf"
        | "ttf" | "otf" | "eot" | "woff" | "woff2" | "mp3" | "mp4" | "mov" | "ogg" | "wav" | "webm" | "zip" | "gz"
        | "tgz" | "bz2" | "xz" | "zst" | "7z" | "tar" | "jar" | "whl" | "class" | "pyc" | "o" | "a" | "so" | "dll"
        | "dylib" | "exe" | "wasm" | "bin" | "db" | "sqlite" | "sqlite3" => Format::Opaque,
        _ => Format::Other,
    }
}

/// The programming language that a file's extension stands for. Ask the graph first whether it
/// reads the file.
pub fn source_language(file: &str) -> Option<&'static str> {
    Some(match path::extension(file).to_ascii_lowercase().as_str() {
        "adb" | "ads" => "ada",
        "asm" | "s" => "assembly",
        "astro" => "astro",
        "c" | "h" => "c",
        "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "inl" | "ipp" | "tpp" => "cpp",
        "clj" | "cljs" | "cljc" => "clojure",
        "cob" | "cbl" => "cobol",
        "coffee" => "coffeescript",
        "cr" => "crystal",
        "cs" => "csharp",
        "cu" | "cuh" => "cuda",
        "pyx" | "pxd" => "cython",
        "dart" => "dart",
        "ex" | "exs" => "elixir",
        "elm" => "elm",
        "erl" | "hrl" => "erlang",
        "f" | "f90" | "f95" => "fortran",
        "fs" | "fsx" => "fsharp",
        "gd" => "gdscript",
        "gleam" => "gleam",
        "go" => "go",
        "groovy" => "groovy",
        "hs" => "haskell",
        "hx" => "haxe",
        "java" => "java",
        "js" | "mjs" | "cjs" | "jsx" | "wxs" => "javascript",
        "jl" => "julia",
        "kt" | "kts" => "kotlin",
        "lisp" | "el" => "lisp",
        "lua" => "lua",
        "nim" => "nim",
        "nix" => "nix",
        "m" | "mm" => "objective-c",
        "ml" | "mli" => "ocaml",
        "pas" => "pascal",
        "pl" | "pm" => "perl",
        "php" | "phtml" => "php",
        "ps1" | "psm1" => "powershell",
        "proto" => "protobuf",
        "py" | "pyi" => "python",
        "r" => "r",
        "rb" | "rake" => "ruby",
        "rs" => "rust",
        "scala" | "sc" => "scala",
        "scm" | "rkt" => "scheme",
        "sh" | "bash" | "zsh" => "shell",
        "sol" => "solidity",
        "sql" => "sql",
        "svelte" => "svelte",
        "swift" => "swift",
        "tcl" => "tcl",
        "ts" | "tsx" | "mts" | "cts" => "typescript",
        "vb" => "visual basic",
        "v" | "sv" => "verilog",
        "vhd" | "vhdl" => "vhdl",
        "vue" | "nvue" => "vue",
        "zig" => "zig",
        _ => return None,
    })
}

/// Whether a file is worth reading for search, by its name alone: lock, translation, minified and
/// media files are not.
pub fn is_searchable(path: &str) -> bool {
    let stem = path::stem(path);
    match format(path) {
        Format::Opaque => false,
        Format::Code | Format::Prose => !stem.ends_with(".min"),
        Format::Markup | Format::Other => {
            let is_translation = |folder| {
                matches!(
                    folder,
                    "locale" | "locales" | "translations" | "i18n" | "l10n"
                )
            };
            let is_derived = [".min", "-lock", ".lock", "-shrinkwrap"]
                .iter()
                .any(|ending| stem.ends_with(ending));
            !is_derived && !path::parent(path).split('/').any(is_translation)
        }
    }
}

/// Whether a tool wrote the text: it says so at the top, or it is minified.
pub(crate) fn is_generated(path: &str, text: &str) -> bool {
    const MINIFIED_LINE: usize = 500;
    if format(path) == Format::Prose {
        return false;
    }
    let lines = 1 + memchr::memchr_iter(b'\n', text.as_bytes()).count();
    let top = text[..text.floor_char_boundary(400)].to_ascii_lowercase();
    let is_marked = top.contains("@generated")
        || top.contains("<auto-generated")
        || (top.contains("generated") && top.contains("do not edit"));
    is_marked || (text.len() > 4 * MINIFIED_LINE && text.len() / lines > MINIFIED_LINE)
}
