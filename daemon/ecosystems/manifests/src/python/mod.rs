//! Python distributions: the folders that installing or testing one puts on `sys.path`.

mod ini;
mod pyproject;
mod setup;

use std::collections::BTreeMap;

use fgd_facts::path;

use crate::formats::{json_entries, json_strings};
use crate::{BuildFiles, Problems};

pub fn is_build_file(file_name: &str) -> bool {
    matches!(
        file_name,
        "pyproject.toml"
            | "setup.py"
            | "setup.cfg"
            | "pytest.ini"
            | "tox.ini"
            | "mypy.ini"
            | "pyrightconfig.json"
    )
}

/// What the build files of one folder say. Paths start at the project's root.
#[derive(Default)]
pub struct Distribution {
    folder: String,
    /// In the form of [`normalised`].
    pub name: Option<String>,
    /// The folders that hold its top-level modules, beside its own.
    pub roots: Vec<String>,
    /// Dotted package names that are given to folders of other names.
    pub renamed: Vec<(String, String)>,
    /// The names of the distributions that it depends on, in the form of [`normalised`].
    pub requires: Vec<String>,
}

/// The distributions, by folder.
pub fn distributions(
    files: BuildFiles<'_>,
    problems: &mut Problems,
) -> BTreeMap<String, Distribution> {
    let mut distributions = BTreeMap::new();
    for &(file, text) in files {
        let folder = path::parent(file);
        let distribution = distributions
            .entry(folder.to_owned())
            .or_insert_with(|| Distribution {
                folder: folder.to_owned(),
                ..Distribution::default()
            });
        match path::extension(file) {
            "toml" => pyproject::read(problems.toml(file, text).as_item(), distribution),
            "py" => setup::read(&problems.script(file, text, "#"), distribution),
            "json" => read_pyright(&problems.json(file, text), distribution),
            _ if problems.note_conflict(file, text) => {}
            _ => ini::read(text, distribution),
        }
    }
    distributions
}

fn read_pyright(config: &serde_json::Value, distribution: &mut Distribution) {
    let environments = config["executionEnvironments"]
        .as_array()
        .into_iter()
        .flatten();
    for (key, value) in environments.chain([config]).flat_map(json_entries) {
        if key == "extraPaths" || key == "root" {
            json_strings(value).for_each(|root| distribution.add_root(root));
        }
    }
}

impl Distribution {
    fn add_root(&mut self, written: &str) {
        let relative = written.trim().trim_start_matches("$MYPY_CONFIG_FILE_DIR");
        if let Some(root) = path::join(&self.folder, relative)
            && !self.roots.contains(&root)
        {
            self.roots.push(root);
        }
    }

    /// An entry of setuptools' `package_dir`, in which the empty name stands for all packages.
    fn add_package_folder(&mut self, package: &str, written: &str) {
        if package.is_empty() {
            self.add_root(written);
        } else if let Some(folder) = path::join(&self.folder, written) {
            self.renamed.push((package.to_owned(), folder));
        }
    }

    /// `requirement` is a name, or starts with one: `acme-core[cli] >= 1.0`.
    fn add_requirement(&mut self, requirement: &str) {
        let is_in_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
        let mut parts = requirement.trim().split(|letter| !is_in_name(letter));
        self.requires.extend(parts.next().map(normalised));
    }
}

/// The name of a distribution as it is in any of its spellings.
pub fn normalised(name: &str) -> String {
    name.replace(['-', '.'], "_").to_lowercase()
}
