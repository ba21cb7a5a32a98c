//! Which source a build would make a file from, for packages whose entries are in `dist`.

use fgd_facts::path;

use super::tree::Tree;

/// Where bundlers usually write, and the folders that they usually make there.
const USUAL_FOLDERS: [&str; 12] = [
    "dist", "build", "lib", "out", "esm", "es", "cjs", "commonjs", "types", "dts", "node", "esm5",
];
const USUAL_SOURCES: [&str; 4] = ["src", "src/lib", "source", ""];

/// Each `outDir` and `declarationDir`, with a folder whose files are compiled into it.
pub struct Outputs(pub Vec<(String, String)>);

impl Outputs {
    /// The paths that `output` may be made from, likeliest first. Neither has an ending.
    pub fn sources_of(&self, output: &str, tree: &Tree) -> Vec<String> {
        let mut places: Vec<String> = self
            .0
            .iter()
            .filter(|(folder, _)| output == folder || path::is_below(output, folder))
            .filter_map(|(folder, sources)| path::join(sources, &output[folder.len()..]))
            .collect();
        let Some(package) = path::ancestors(output).find(|folder| tree.is_package(folder)) else {
            return places;
        };
        // `dist/esm/cart` may come from `src/dist/esm/cart`, `src/esm/cart` or `src/cart`.
        let below = output[package.len()..].trim_start_matches('/');
        let shortened = std::iter::successors(Some(below), |rest| {
            let (first, following) = rest.split_once('/').unwrap_or((rest, ""));
            is_usual_folder(first).then_some(following)
        });
        for rest in shortened {
            let usual = USUAL_SOURCES
                .iter()
                .map(|sources| format!("{sources}/{rest}"));
            places.extend(usual.filter_map(|place| path::join(package, &place)));
        }
        places
    }
}

pub fn is_usual_folder(name: &str) -> bool {
    USUAL_FOLDERS.contains(&name)
}
