//! Finds a file by a path that may lack its extension, or have that of the compiled file.

use fgd_facts::{Layout, Name, Outline, path};
use rustc_hash::FxHashMap;

use crate::RULES;

/// The endings that a specifier may leave out, in the order that they are tried.
const ENDINGS: [&str; 16] = [
    ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".d.mts", ".d.cts",
    ".vue", ".nvue", ".svelte", ".wxs", ".wxml",
];
const DECLARATION_ENDINGS: [&str; 3] = [".d.ts", ".d.mts", ".d.cts"];

pub struct Files {
    /// The space of each file, by the name of its path.
    spaces: FxHashMap<Name, Name>,
}

impl Files {
    pub fn new(layout: &Layout<'_>) -> Files {
        let own_space = |path: &str| (Name::of(path), RULES.realm.child(Name::of(path)));
        let mut files = Files {
            spaces: layout
                .files
                .iter()
                .map(|file| own_space(file.path))
                .collect(),
        };
        for file in layout.files {
            let stem = DECLARATION_ENDINGS
                .iter()
                .find_map(|ending| file.path.strip_suffix(ending));
            let described =
                stem.and_then(|stem| files.with_ending(stem, &[".js", ".jsx", ".mjs", ".cjs"]));
            let is_global = file
                .facts
                .outline()
                .any(|entry| entry == Outline::GlobalFile);
            if let Some(space) = described.or(is_global.then_some(RULES.realm)) {
                files.spaces.insert(Name::of(file.path), space);
            }
        }
        files
    }

    pub fn space(&self, path: &str) -> Option<Name> {
        self.spaces.get(&Name::of(path)).copied()
    }

    pub fn file(&self, path: &str) -> Option<Name> {
        let sources: &[&str] = match path::extension(path) {
            "js" | "jsx" => &[".ts", ".tsx", ".js", ".jsx", ".d.ts"],
            "mjs" => &[".mts", ".mjs", ".d.mts"],
            "cjs" => &[".cts", ".cjs", ".d.cts"],
            _ => &[],
        };
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        self.with_ending(stem, sources)
            .or_else(|| self.space(path))
            .or_else(|| self.with_ending(path, &ENDINGS))
    }

    pub fn index(&self, folder: &str) -> Option<Name> {
        self.with_ending(&path::join(folder, "index")?, &ENDINGS)
    }

    pub fn file_or_index(&self, path: &str) -> Option<Name> {
        self.file(path).or_else(|| self.index(path))
    }

    fn with_ending(&self, stem: &str, endings: &[&str]) -> Option<Name> {
        let mut path = String::from(stem);
        endings.iter().find_map(|ending| {
            path.replace_range(stem.len().., ending);
            self.space(&path)
        })
    }
}

pub fn is_declaration(path: &str) -> bool {
    DECLARATION_ENDINGS
        .iter()
        .any(|ending| path.ends_with(ending))
}

/// `path` without the ending of a source or declaration file.
pub fn without_ending(path: &str) -> &str {
    DECLARATION_ENDINGS
        .iter()
        .chain(&ENDINGS)
        .find_map(|ending| path.strip_suffix(ending))
        .unwrap_or(path)
}

/// Whether a specifier names a file that holds no code.
pub fn is_asset(specifier: &str) -> bool {
    const EXTENSIONS: &str = "json css scss sass less styl wxss svg png jpg jpeg gif webp avif \
         ico woff woff2 ttf mp3 mp4 html md mdx txt yaml yml toml graphql gql wasm node";
    EXTENSIONS
        .split(' ')
        .any(|extension| extension == path::extension(specifier))
}
