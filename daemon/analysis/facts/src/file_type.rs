//! What a file holds, by its extension: the one table that search and the tools share.

use crate::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// Source in this programming language, whether or not the graph reads it.
    Code(&'static str),
    /// A language that runs programs or queries, in which a value may stand without quotes.
    Script(&'static str),
    /// Templates and style sheets.
    Markup,
    Prose,
    Translation,
    /// Configuration, data, and whatever is unknown.
    Data,
    /// Media, archives, lock files, source maps and the like.
    Opaque,
}

impl FileType {
    pub fn of(path: &str) -> FileType {
        use FileType::{Code, Script};
        match path::extension(path).to_ascii_lowercase().as_str() {
            "adb" | "ads" => Code("ada"),
            "asm" | "s" => Code("assembly"),
            "astro" => Code("astro"),
            "c" | "h" => Code("c"),
            "clj" | "cljs" | "cljc" => Code("clojure"),
            "cob" | "cbl" => Code("cobol"),
            "coffee" => Code("coffeescript"),
            "cc" | "cpp" | "cxx" | "hpp" | "c++" | "hh" | "hxx" | "inl" | "ipp" | "tpp" => {
                Code("cpp")
            }
            "cr" => Code("crystal"),
            "cs" => Code("csharp"),
            "cu" | "cuh" => Code("cuda"),
            "pyx" | "pxd" => Code("cython"),
            "dart" => Code("dart"),
            "ex" | "exs" => Code("elixir"),
            "elm" => Code("elm"),
            "erl" | "hrl" => Code("erlang"),
            "f" | "f90" | "f95" => Code("fortran"),
            "fs" | "fsx" => Code("fsharp"),
            "gd" => Code("gdscript"),
            "gleam" => Code("gleam"),
            "go" => Code("go"),
            "groovy" => Code("groovy"),
            "hs" => Code("haskell"),
            "hx" => Code("haxe"),
            "java" => Code("java"),
            "js" | "mjs" | "cjs" | "jsx" | "wxs" => Code("javascript"),
            "jl" => Code("julia"),
            "kt" | "kts" => Code("kotlin"),
            "lisp" | "el" => Code("lisp"),
            "lua" => Code("lua"),
            "nim" => Code("nim"),
            "nix" => Script("nix"),
            "m" | "mm" => Code("objective-c"),
            "ml" | "mli" => Code("ocaml"),
            "pas" => Code("pascal"),
            "pl" | "pm" => Code("perl"),
            "php" | "phtml" => Code("php"),
            "ps1" | "psm1" => Script("powershell"),
            "proto" => Code("protobuf"),
            "py" | "pyi" => Code("python"),
            "r" => Code("r"),
            "rb" | "rake" => Code("ruby"),
            "rs" => Code("rust"),
            "scala" | "sc" => Code("scala"),
            "scm" | "rkt" => Code("scheme"),
            "sh" | "bash" | "zsh" => Script("shell"),
            "sol" => Code("solidity"),
            "sql" => Script("sql"),
            "svelte" => Code("svelte"),
            "swift" => Code("swift"),
            "tcl" => Code("tcl"),
            "ts" | "tsx" | "mts" | "cts" => Code("typescript"),
            "v" | "sv" => Code("verilog"),
            "vhd" | "vhdl" => Code("vhdl"),
            "vb" => Code("visual basic"),
            "vue" | "nvue" => Code("vue"),
            "zig" => Code("zig"),
            "html" | "htm" | "xhtml" | "erb" | "haml" | "slim" | "twig" | "jinja" | "jinja2"
            | "j2" | "hbs" | "mustache" | "ejs" | "pug" | "njk" | "liquid" | "tmpl" | "tpl"
            | "gohtml" | "ftl" | "cshtml" | "razor" | "xaml" | "jsp" | "css" | "scss" | "sass"
            | "less" => FileType::Markup,
            "md" | "mdx" | "markdown" | "rst" | "txt" | "adoc" | "org" | "tex" => FileType::Prose,
            "po" | "pot" | "xlf" | "xliff" | "arb" => FileType::Translation,
            "lock" | "lockb" | "sum" | "mo" | "map" | "snap" | "svg" | "png" | "jpg" | "jpeg"
            | "gif" | "ico" | "icns" | "webp" | "avif" | "bmp" | "tif" | "tiff" | "psd" | "eps"
            | "pdf" | "ttf" | "otf" | "eot" | "woff" | "woff2" | "mp3" | "mp4" | "mov" | "ogg"
            | "wav" | "webm" | "zip" | "gz" | "tgz" | "bz2" | "xz" | "zst" | "7z" | "tar"
            | "jar" | "whl" | "class" | "pyc" | "o" | "a" | "so" | "dll" | "dylib" | "exe"
            | "wasm" | "bin" | "db" | "sqlite" | "sqlite3" => FileType::Opaque,
            _ => FileType::Data,
        }
    }

    /// The name of its programming language, if it is in one.
    pub fn language(self) -> Option<&'static str> {
        match self {
            FileType::Code(language) | FileType::Script(language) => Some(language),
            _ => None,
        }
    }
}
