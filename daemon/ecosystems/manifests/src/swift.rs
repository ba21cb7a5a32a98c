//! The targets that `Package.swift` declares.

use fgd_facts::path;

use crate::Problems;
use crate::script::{self, Token};

pub const BUILD_FILE: &str = "Package.swift";

const SOURCE_FOLDERS: [&str; 4] = ["Sources", "Source", "src", "srcs"];
/// The kinds of target, each with a folder that is searched before [`SOURCE_FOLDERS`].
const KINDS: [(&str, &str); 5] = [
    ("target", "Sources"),
    ("executableTarget", "Sources"),
    ("macro", "Sources"),
    ("testTarget", "Tests"),
    ("plugin", "Plugins"),
];

pub struct Target {
    /// The name that it is imported by.
    pub module: String,
    pub folder: String,
}

/// The targets of the manifest `file` that have sources. `has_sources` says so of a folder.
pub fn targets(
    file: &str,
    text: &str,
    has_sources: impl Fn(&str) -> bool,
    problems: &mut Problems,
) -> Vec<Target> {
    let package = path::parent(file);
    let tokens = problems.script(file, text, "//");
    let mut targets = Vec::new();
    for (name, candidates) in declared(&tokens) {
        let mut folders = candidates
            .iter()
            .filter_map(|folder| path::join(package, folder));
        targets.extend(
            folders
                .find(|folder| has_sources(folder))
                .map(|folder| Target {
                    module: name.replace(|letter: char| !letter.is_alphanumeric(), "_"),
                    folder,
                }),
        );
    }
    targets
}

/// The name of each target, with the folders that it may be in, likeliest first.
fn declared<'t>(tokens: &[Token<'t>]) -> Vec<(&'t str, Vec<String>)> {
    let usual_folders = |first: &str, name: &str| -> Vec<String> {
        let parents = [first].into_iter().chain(SOURCE_FOLDERS);
        parents.map(|parent| format!("{parent}/{name}")).collect()
    };
    let mut declared: Vec<(&str, Vec<String>)> = Vec::new();
    for (kind, first) in KINDS {
        for arguments in script::after(tokens, kind).map(script::bracketed) {
            let Some(name) = script::text_argument(arguments, "name") else {
                continue;
            };
            match script::text_argument(arguments, "path") {
                // It replaces a `.target(name:)` that only names it as a dependency.
                Some(folder) => {
                    declared.retain(|(known, _)| *known != name);
                    declared.push((name, vec![folder.to_owned()]));
                }
                None if declared.iter().any(|(known, _)| *known == name) => {}
                None => declared.push((name, usual_folders(first, name))),
            }
        }
    }
    // The only target that is no test may have its files directly in `Sources`.
    let mut products = declared
        .iter_mut()
        .filter(|(_, folders)| !folders[0].starts_with("Tests"));
    if let Some((_, folders)) = products.next()
        && products.next().is_none()
    {
        folders.push("Sources".to_owned());
    }
    // A target that a helper function makes still has its name spelled out:
    // `library(name: "Core")`.
    for following in script::after(tokens, "name") {
        if let [Token::Symbol(':'), Token::Text(name), ..] = following
            && !declared.iter().any(|(known, _)| known == name)
        {
            declared.push((name, usual_folders("Tests", name)));
        }
    }
    declared
}
